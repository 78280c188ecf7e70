"""The first run: the operator's account, and the places of their town."""
