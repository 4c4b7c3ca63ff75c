"""What the operators and the command do."""
