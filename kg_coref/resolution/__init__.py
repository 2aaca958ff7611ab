"""Analysis -> typed links, chains and dominant mentions."""
