"""Fills that follow their lines."""
