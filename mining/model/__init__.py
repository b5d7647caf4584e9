"""What a miner is: its description, labels, inputs and network."""
