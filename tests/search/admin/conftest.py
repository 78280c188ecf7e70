from tests.gazetteer.conftest import load, mirror, publisher, store

__all__ = ["load", "mirror", "publisher", "store"]
