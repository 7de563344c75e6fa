"""The language work: plain Python and torch, with no Django and no Celery."""
