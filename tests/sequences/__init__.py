"""Random sequences of our operators and Blender's, after which nothing of the artist's may be missing.

From the tests folder: python -m sequences FIRST_SEED COUNT [STEPS]
"""
