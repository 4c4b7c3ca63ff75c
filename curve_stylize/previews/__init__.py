"""The artist's own drawing in other looks, as pictures."""
