"""The methods that the tables compare, and what they are built from."""
