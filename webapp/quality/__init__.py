"""The rules in force, the held-back pools and the error budget."""
