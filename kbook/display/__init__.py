"""Panels made visible: as matplotlib figures, and as data for the site."""
