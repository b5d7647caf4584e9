"""What is done in the background. It meets the pages only in the store, so it can be killed at any time."""
