"""How far the work is, and who has done it."""
