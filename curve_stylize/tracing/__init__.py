"""From filled shapes to the strokes that would make them."""
