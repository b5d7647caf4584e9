"""Training a miner. It needs the `train` extra."""
