"""Builds the `semantic` method's models: python -m training.semantic DATA"""
