"""Frozen snapshots of a corpus, their files and their audits."""
