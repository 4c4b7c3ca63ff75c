"""Learning a fill from a patch. Lengths are the picture's, and thresholds were chosen by eye."""
