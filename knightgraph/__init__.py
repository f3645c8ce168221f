"""Boards and chess-like pieces as networkx graphs.

The names in ``__init__.pyi`` are the whole public interface. Each is loaded on first use, so that
importing the package costs nothing.
"""

import lazy_loader

__version__ = "1.0.0"
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
