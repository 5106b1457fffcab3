"""Train, save and load a whole translator."""

KIND = "translator"  # What a stored translator's manifest calls it.
