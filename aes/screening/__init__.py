"""Text that earns nothing, set aside before the miner reads the essay. See docs/safeguards.md."""
