"""Tours: find one, list them all, check one, or show why there is none."""
