"""How far a record of Overture's is to be believed, and as what kind. See docs/overture.md."""
