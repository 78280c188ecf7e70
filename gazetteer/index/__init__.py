"""The memory-mapped index of towns, postcodes and streets."""
