from tests.gazetteer.conftest import load, mirror, store

__all__ = ["load", "mirror", "publisher", "store"]
