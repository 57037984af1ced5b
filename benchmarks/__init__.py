"""Measurements that need outside data or take long. Each module's `run` prints the tables that the docs quote."""
