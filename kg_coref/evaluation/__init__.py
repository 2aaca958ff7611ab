"""Scoring a response against a key. The metrics know no file format.

Each metric has a function that counts within a document and one that scores summed counts, which lets the bootstrap
resample documents cheaply.
"""
