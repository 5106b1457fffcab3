"""`smt align`: a corpus in files, to links, a dictionary and the pairs worth keeping."""
