"""How a miner is trained. The command line imports this, so it stays light."""

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Settings:
    epochs: int = 10
    auxiliary_epochs: int = 1
    """Passes over the auxiliary essays before the main ones."""
    auxiliary_share: float = 0.5
    """After that, how many auxiliary essays go with each main one."""
    batch_size: int = 8
    learning_rate: float = 1e-3
    """Of the LoRA adapters."""
    head_learning_rate: float = 1e-3
    lora_dropout: float = 0.05
    dropout: float = 0.25
    token_dropout: float = 0.08
    negatives: int | None = None
    """Wrong parents that each component is shown. None: all within reach."""
    unparagraphed_share: float = 0.2
    """How often an essay is shown without paragraph marks, since many real ones have none."""
    shuffled_share: float = 0.1
    """How often an essay is also shown with its sentences shuffled, to learn `flow`."""
    seed: int = 0


PRESETS: dict[str, dict[str, Any]] = {
    # Ren et al. 2025, "Towards Comprehensive Argument Analysis in Education".
    "ren2025": {"rank": 8, "lora_dropout": 0.1, "learning_rate": 5e-5, "batch_size": 2, "reach": 15},
}
