"""Sentence alignment: which sentences of a document translate which. See docs/pairing.md."""
