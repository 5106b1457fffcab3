"""N-gram models in about four bytes an n-gram."""
