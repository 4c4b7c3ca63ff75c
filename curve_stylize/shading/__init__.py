"""Redrawing the inside of shapes as marks: hatching, scribble, stipple, or a patch that was learned."""
