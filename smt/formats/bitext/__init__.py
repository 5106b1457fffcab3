"""Bilingual files. `text.corpora.bilingual` chooses the parser for a file."""
