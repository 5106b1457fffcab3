"""Files that hold sentences and their translations."""
