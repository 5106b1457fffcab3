"""A comparison of alignments, as tables and as a web page."""
