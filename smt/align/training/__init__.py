"""EM over a whole corpus: the loop, the statistics that it adds up, and its memory."""
