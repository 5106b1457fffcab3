"""Gettext's catalogues, as source and compiled."""
