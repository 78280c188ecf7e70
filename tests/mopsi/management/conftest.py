from tests.gazetteer.conftest import publisher, store

__all__ = ["publisher", "store"]
