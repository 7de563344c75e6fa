"""The review queue, its leases, and people's decisions."""
