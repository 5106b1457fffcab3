"""A model of word order: which source words change places in translation."""
