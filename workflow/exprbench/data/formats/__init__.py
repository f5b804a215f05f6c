"""Read matrices and tables from the file formats that people use."""
