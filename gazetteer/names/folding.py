from gazetteer.folding import fold

__all__ = ["fold"]
