"""Caches, database faults, deadlines, metrics, processes and rate limits."""
