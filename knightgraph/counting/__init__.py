"""Exact counts of tours, and uniform samples, by dynamic programming over a frontier."""
