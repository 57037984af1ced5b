"""gRPC: messages to the core's requests, and results to messages."""
