"""Builds models/ from public data. Only the network needs PyTorch."""
