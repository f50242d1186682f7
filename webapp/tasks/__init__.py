"""Everything that reads a visitor's file. It runs in worker processes, which can be ended."""
