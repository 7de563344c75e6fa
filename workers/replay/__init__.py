"""`garyeo replay`: the application's own loop, with gold in the place of people."""
