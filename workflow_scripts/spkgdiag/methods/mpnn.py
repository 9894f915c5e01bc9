"""Table 3's rows for the paper's own layer."""

from spkgdiag.methods.layers import register_ablation

register_ablation("mpnn_whole", "MPNN, no sampling", graph="whole")
register_ablation("mpnn_1_hop", "MPNN, 1-hop sampling", hops=1)
register_ablation("mpnn_2_hops", "MPNN, 2-hop sampling", hops=2)
register_ablation("mpnn_3_hops", "MPNN, 3-hop sampling", hops=3)
register_ablation("mpnn_random", "MPNN, random neighbours", graph="random", hops=2)
register_ablation("no_graph", "No graph", graph="none")
