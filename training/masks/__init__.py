"""SAM 2.1 tiny, made to run on small crops and compressed to a tenth of its size."""
