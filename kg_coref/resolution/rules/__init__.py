"""One file a family of rules. A rule reads the discourse and joins mentions; a resolver is a list of rules."""
