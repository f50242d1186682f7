"""Naming a target: class sets, exemplar costs and Viterbi (Fan, Shen and Wu, section III.C)."""
