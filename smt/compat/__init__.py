"""The commands and models of fast_align, atools and Moses."""
