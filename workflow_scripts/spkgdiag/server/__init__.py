"""`spkgdiag serve`: a page and an HTTP API over one saved model."""
