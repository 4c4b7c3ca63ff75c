"""From drawn examples to a style."""
