"""`merge`, under the name that the manual gives it."""

from smt.align.symmetrize import merge as merge
