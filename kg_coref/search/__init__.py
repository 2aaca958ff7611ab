"""The search index: derived from the graph, and rebuilt from it whenever it is lost."""
