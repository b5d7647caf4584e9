"""Training a miner. Needs the `train` extra."""
