"""Trained models: their training data, their promotion, and storing their proposals."""
