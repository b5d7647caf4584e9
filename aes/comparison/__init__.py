"""Epistemic network analysis: which relation types occur together in two groups of essays."""
