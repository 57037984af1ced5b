"""Labels that are sets of tags."""
