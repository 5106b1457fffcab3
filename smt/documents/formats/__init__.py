"""Each document format, reduced to passages."""
