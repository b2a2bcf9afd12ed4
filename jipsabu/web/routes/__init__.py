"""One module of routes per audience: REST, the operator, and the pages of each."""
