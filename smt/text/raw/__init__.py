"""Raw text to sentences and tokens, and back."""
