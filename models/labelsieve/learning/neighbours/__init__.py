"""Nearest neighbours: quick searches propose candidates, and exact distances settle the close calls."""
