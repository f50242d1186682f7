"""The tracking methods, behind one protocol, one registry and one loop."""
