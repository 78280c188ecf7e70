from tests.gazetteer.conftest import mirror, publisher, store

__all__ = ["mirror", "publisher", "store"]
