"""Layouts, figures, animations and the web page."""
