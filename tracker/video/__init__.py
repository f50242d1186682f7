"""Reading and writing clips, as streams: memory does not grow with a clip's length."""
