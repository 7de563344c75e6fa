"""Background jobs. The Job table is the truth; broker messages only carry its ids."""
