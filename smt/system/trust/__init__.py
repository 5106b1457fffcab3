"""How far a translation can be trusted."""
