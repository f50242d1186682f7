"""Pass one over a whole clip: several targets, finding them, and what happens between them."""
