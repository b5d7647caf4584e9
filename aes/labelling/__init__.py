"""Label essays' arguments with a language model, and score given labels against a reference."""
