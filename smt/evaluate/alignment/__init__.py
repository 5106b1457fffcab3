"""Score and compare word alignments."""
