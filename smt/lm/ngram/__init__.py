"""Backoff n-gram models: their layout, their ARPA files, and merging them."""
