"""Pieces that draw one after another: their order, their timing, and the moves of the pen and the camera."""
