"""Where predictions are remembered: in this process, or in a Redis that replicas share."""
