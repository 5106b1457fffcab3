"""Hash tables over pairs of words."""
