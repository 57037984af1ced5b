"""Where predictions are remembered: in this process, on disk, or in a Redis that replicas share."""
