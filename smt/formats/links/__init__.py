"""Word links, and their files."""
