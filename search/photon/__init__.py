"""Speaks the protocol of the Photon geocoder, from the gazetteer and the known places alone."""
