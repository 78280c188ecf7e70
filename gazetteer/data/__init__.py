"""The built-in towns and countries, and the script that makes them."""
