"""Numeric labels."""
