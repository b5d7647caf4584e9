"""The argument miner. Only `training` and `network` need PyTorch."""
