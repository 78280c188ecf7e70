"""What an operator needs: PostgreSQL and Redis, the proxy, metrics, backups and the doctor."""
