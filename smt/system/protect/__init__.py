"""Protected spans: the stretches of a sentence whose translation is settled before the search."""
