"""Erasing a document for good."""
