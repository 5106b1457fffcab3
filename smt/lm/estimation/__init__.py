"""Estimate an n-gram model from text."""
