"""Pass two: drawing a record on its clip, and writing it as data."""
