"""How a setting is declared, and the groups of settings that a recipe has."""
