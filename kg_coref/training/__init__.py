"""Fit and export the network. Needs the `train` extra; nothing else in the package imports torch."""
