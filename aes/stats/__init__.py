"""Metrics, the bootstrap, and folds that keep near-copies together."""
