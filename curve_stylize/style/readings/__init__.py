"""The ways in which a style's examples are laid on a stroke."""
