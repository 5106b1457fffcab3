"""How the data is laid out for speed: sentences in SIMD batches, and tables of word pairs."""
