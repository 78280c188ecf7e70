"""From words to where they mean: the gazetteer's places and the known ones together."""
