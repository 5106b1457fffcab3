"""Fuzzy matches: translate a sentence with the wording of similar, approved pairs."""
