"""SPARQL, search, reconciliation, annotation and pages over HTTP."""
