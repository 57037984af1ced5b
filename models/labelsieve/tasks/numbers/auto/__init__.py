"""The default method for numeric labels. docs/numeric-labels.md explains it; method.py is the place to start."""
