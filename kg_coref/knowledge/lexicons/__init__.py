"""Semantic bases and word vectors that the user supplies."""
