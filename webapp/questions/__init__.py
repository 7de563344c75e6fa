"""Eojeols flagged for a manager, and the answers."""
