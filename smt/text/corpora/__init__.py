"""Find, read and clean the corpora that users give."""
