"""REST: JSON to the core's requests, and results to JSON."""
