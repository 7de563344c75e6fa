"""A project's names and terms."""
