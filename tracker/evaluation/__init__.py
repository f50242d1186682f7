"""One-pass evaluation on sequences in OTB's layout."""
