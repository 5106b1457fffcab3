"""The neural network joint model (NNJM) of Devlin et al. (2014)."""
