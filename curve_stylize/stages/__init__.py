"""The steps of the pipeline. Each takes all strokes and returns all."""
