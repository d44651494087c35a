"""One module for each kind of fault that `ranking.checks` looks for."""
