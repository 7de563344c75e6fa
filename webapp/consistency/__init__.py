"""Finding analyses that contradict one another, and replacing them."""
