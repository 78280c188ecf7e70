"""From words and a position to ranked places: providers, fetching, storage and views."""
