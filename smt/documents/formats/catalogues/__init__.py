"""Catalogues of messages and segments: PO and XLIFF."""
