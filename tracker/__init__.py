"""Followspot."""
