"""What an operator relies on: keys, TLS, logs, metrics, and the machine's capacity."""
