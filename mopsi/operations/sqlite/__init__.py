"""Django's SQLite backend, with a pool of connections and a way to read on a full disk."""
