"""Files -> Document."""
