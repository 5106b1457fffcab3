"""A pretrained multilingual encoder, as a prior on word links."""
