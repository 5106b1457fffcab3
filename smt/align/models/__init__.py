"""The alignment models. Start at `zero_order`; `recipes` lists what the others add to it."""
