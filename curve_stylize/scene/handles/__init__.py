"""Editing a rig in the viewport: what its handles show, which one is under the pointer, and what a drag does."""
