"""Finding few Gaussians whose trajectory follows a stroke. The paper has no such step: its user places them.

`search` starts from a `first_guess`, and adds and drops key-points. For each set of them, `gauss_newton` moves the
means and changes the looseness to shrink the `residuals`, guided by their `jacobian`.

Lengths are in tolerances, so that a fit is good enough when its error is below 1. Its numbers were tuned by trial.
"""
