"""Laying a border on a line: its tiles are the states of an HMM, and are put in a new order."""
