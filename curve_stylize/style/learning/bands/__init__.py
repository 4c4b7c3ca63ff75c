"""From a picture of a band to a border: its axis, its motifs and its strands."""
