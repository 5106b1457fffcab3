"""`smt serve`: the protocols of LibreTranslate and Apertium APy, and a page to review in."""
