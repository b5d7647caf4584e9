"""All that the app remembers, in one SQLite file in the teacher's folder."""
