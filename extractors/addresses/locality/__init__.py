"""The postcode, town, region and country of an address."""
