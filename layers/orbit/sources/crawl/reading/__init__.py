"""Reads a page's facts from one parse of its HTML."""
