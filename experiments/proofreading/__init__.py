"""The parts of train_proofreader.py."""
