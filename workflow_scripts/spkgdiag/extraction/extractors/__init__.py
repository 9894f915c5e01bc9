"""The extractors that the config chooses from, one file each."""
