"""How names, postcodes and addresses are compared and written."""
