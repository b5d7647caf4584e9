"""The teacher's report: a page for the class and one for each essay."""
