"""Games on the square spiral: exclusion colorings and trapped walks."""
