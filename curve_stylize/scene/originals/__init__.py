"""The artist's originals: storing them, and finding them again from their results."""
