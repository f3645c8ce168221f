"""Life-like automata on a piece's move graph: running patterns, and searching for them."""
