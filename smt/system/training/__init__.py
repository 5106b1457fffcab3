"""Train a translator: `pipeline` gives the order of the steps."""
