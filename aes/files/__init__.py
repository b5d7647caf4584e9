"""Users' files in and out. docs/formats.md describes what is accepted."""
