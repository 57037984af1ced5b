"""Where predictions are cached_predictions: in this process, on disk, or in a Redis that replicas share."""
