"""Measurements behind the figures in docs/. They read corpora that are not in this repository."""
