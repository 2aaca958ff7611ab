"""Coreference corpora in and out. A corpus's document is a Document with its `markup`."""
