"""The figures of the gallery, one module for each family."""
