"""The hidden Markov model of a style, and its Viterbi decoder."""
