"""Requests are parsed and computed in worker processes.

A process can be stopped at any moment, gives its memory back, and cannot hold up the event loop or crash the service.
"""
