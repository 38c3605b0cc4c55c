"""The controls of a training run: mixes, a curriculum, exports and reports."""
