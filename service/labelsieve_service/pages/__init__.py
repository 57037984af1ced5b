"""The web page of both `serve` and `review`. It loads nothing from other hosts."""
