"""Stage 2: the Gene Ontology, term similarity and functional modules."""
