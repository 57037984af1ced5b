"""Out-of-fold models that numeric and class labels share."""
