"""The features whose values depend on context."""
