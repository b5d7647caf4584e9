"""Scoring a batch: its rows, people's marks, exports and the summary."""
