"""Other toolkits' models."""
