"""The screens, with a module for each."""
