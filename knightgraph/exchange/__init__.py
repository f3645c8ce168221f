"""Exchange puzzles: shortest solutions, their number, and proofs that there is none."""
