"""Guesses at out-of-vocabulary (OOV) words."""
