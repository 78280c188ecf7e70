"""Django's PostgreSQL backend, made to behave as SQLite does where Mopsi relies on that."""
