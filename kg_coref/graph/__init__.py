"""Records -> quads; the Oxigraph store; saved queries."""
