"""The kinds of object that can be stylized."""
