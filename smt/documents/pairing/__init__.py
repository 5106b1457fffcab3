"""Make sentence pairs from documents and their translations."""
