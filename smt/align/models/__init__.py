"""The alignment models. Start at `zero_order`: the rest add to it."""
