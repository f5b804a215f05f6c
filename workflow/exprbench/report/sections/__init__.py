"""One module for each section of the page, with a template of the same name."""
