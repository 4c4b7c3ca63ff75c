"""A scene's sequence: its steps, its pen and its camera. All of it plays as ordinary keys."""
