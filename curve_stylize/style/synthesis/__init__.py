"""From a stroke to the HMM's steps, and from decoded states back to a line."""
