"""The cleaning loop with a person at a local page."""
