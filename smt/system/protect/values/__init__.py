"""Values, which are read by rule and written as the target language writes them."""
