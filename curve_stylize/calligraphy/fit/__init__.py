"""Finding few Gaussians whose trajectory follows a stroke."""
