"""Find, fetch and read the files of the Gene Expression Omnibus."""
