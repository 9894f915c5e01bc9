"""The shared-symptom graph: index, adjacency, neighbours and subgraphs."""
