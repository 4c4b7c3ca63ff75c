"""What strokes are to each other: which are one line, where they meet, how much room they leave, and their fills."""
