"""The edge of the library: whatever a caller holds becomes a checked `Dataset` here, once."""
