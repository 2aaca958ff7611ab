"""Document -> tokens, morphology, syntax, names and scored antecedents."""
