"""From the network's scores to a valid argument."""
