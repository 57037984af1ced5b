"""The edge of the library: whatever a caller holds becomes checked arrays here, once."""
