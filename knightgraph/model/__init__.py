"""Squares, boards, pieces, move graphs and their compact form."""
