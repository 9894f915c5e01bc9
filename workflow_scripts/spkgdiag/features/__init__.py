"""From records to the matrices that methods read."""
