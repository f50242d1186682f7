"""A mask for each box of a finished record. docs/masks.md says how."""
