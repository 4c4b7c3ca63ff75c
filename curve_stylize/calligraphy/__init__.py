"""Strokes as movements that track a sequence of Gaussians, by linear quadratic tracking (LQT).

Equation numbers in this package are those of Berio, Fol Leymarie and Calinon, "Interactive generation of calligraphic
trajectories from Gaussian mixtures" (2019). `lqt` states the problem, `trajectory` solves it for strokes, and `fit`
goes the other way, from a drawn stroke to its Gaussians.
"""
