from tests.gazetteer.conftest import store

__all__ = ["store"]
