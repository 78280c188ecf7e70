"""The meaning of words that no list has, by a sentence model. Search also works without it."""
