"""Runs Mopsi in production: databases, caches, the job queue, proxies and monitoring."""
