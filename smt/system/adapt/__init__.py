"""Adapting a stored translator to sentence pairs that it was not trained on."""
