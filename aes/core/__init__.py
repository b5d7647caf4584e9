"""The shared types and errors. They have no behaviour to speak of."""
