"""Measurements beside peers. Each module is a command that takes its data as an argument."""
