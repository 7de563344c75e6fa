"""Corpus files for download."""
