"""How a project has analysed things before: counts, guidelines and search."""
