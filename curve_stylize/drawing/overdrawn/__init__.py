"""Strokes that go over each other, and the one line that they stand for."""
