"""Log-linear and neural language models, in PyTorch."""
