"""Picture operations and hand-made features. Nothing here knows what a target is."""
