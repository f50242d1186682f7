"""The public calls. Import them from `tracker`."""
