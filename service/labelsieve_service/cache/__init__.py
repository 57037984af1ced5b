"""Where predictions are cached: in this process, or in a Redis that replicas share."""
