"""An essay scorer that reads the argument and can say why it gave a score."""

from importlib import import_module
from typing import Any

__version__ = "0.1.0"

# Imported on first use, so that `aes --help` loads no numerical library.
_HOMES = {
    "compare": "aes.comparison.comparing",
    "write_comparison": "aes.comparison.page",
    "extract_rules": "aes.rules.extraction",
    "write_rules": "aes.rules.page",
    "Rubric": "aes.rules.rubric",
    "ablate": "aes.evaluation.ablation",
    "evaluate": "aes.evaluation.evaluate",
    "AesError": "aes.errors",
    "Argument": "aes.argument",
    "Essay": "aes.essay",
    "Miner": "aes.mining.miner",
    "evaluate_miner": "aes.mining.evaluation",
    "train_miner": "aes.mining.training.train",
    "read_essays": "aes.reading",
    "write_brat": "aes.output",
    "write_table": "aes.output",
    "Grader": "aes.grading.grader",
    "Model": "aes.grading.model",
    "Scale": "aes.grading.scale",
    "marked_table": "aes.grading.marked",
    "train": "aes.grading.training",
    "Analysis": "aes.analysis",
    "Cache": "aes.cache",
    "EssayFeatures": "aes.transformer",
    "Scored": "aes.scored",
    "analyse": "aes.pipeline",
    "feature_table": "aes.table",
    "mine": "aes.pipeline",
    "score": "aes.batch",
    "score_essays": "aes.scoring",
    "write_arguments": "aes.exports",
    "write_features": "aes.exports",
    "write_scores": "aes.batch",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'aes' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
