"""A sample project to try the loop on."""
