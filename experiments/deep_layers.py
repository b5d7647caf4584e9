"""Compare the layers that `aes train --deep` could read, into reports/deep_layers.md. It needs PyTorch."""

import random
from collections.abc import Sequence
from pathlib import Path

import corpora
import numpy as np
import pandas as pd
import torch
from sklearn.linear_model import RidgeCV
from sklearn.model_selection import KFold
from sklearn.preprocessing import scale
from transformers import AutoModel, AutoTokenizer

from aes import Essay
from aes.languages import get_language
from aes.languages.preparation import prepare
from aes.mining.deep import windows
from aes.pages import markdown

TASKS = {
    "ELLIPSE": corpora.ellipse,
    "PERSUADE": corpora.persuade,
    "Chinese": corpora.chinese,
}
CHOICES = ((4,), (6,), (8,), (10,), (3, 4, 5, 6), (5, 6, 7, 8), (7, 8, 9, 10))
ESSAYS, FEW = 200, 50
REPORT = Path(__file__).parents[1] / "reports" / "deep_layers.md"
INTRODUCTION = f"""# Layers for the deep reader

Written by `experiments/deep_layers.py`, on {ESSAYS} `train` essays of each corpus.
A cell has the correlation with people's marks of a ridge regression on the mean state alone: fitted on
{FEW} essays, and on {ESSAYS - FEW}. Each is judged on the other essays, and is the mean of ten shuffles.

"""


@torch.inference_mode()
def layer_means(essays: Sequence[Essay], language: str) -> np.ndarray:
    """The mean state of each essay at each layer."""
    base = get_language(language).deep_encoder
    tokenizer = AutoTokenizer.from_pretrained(base.name, revision=base.revision)
    options = {"num_hidden_layers": max(map(max, CHOICES)), "dtype": torch.bfloat16}
    model = AutoModel.from_pretrained(base.name, revision=base.revision, **options).eval()
    means = []
    for essay in essays:
        texts = [base.separator + sentence.text for sentence in prepare(essay.text, language).sentences]
        states = []
        for window in windows(tokenizer(texts, add_special_tokens=False).input_ids):
            ids = torch.tensor([[tokenizer.cls_token_id, *window, tokenizer.sep_token_id]])
            states.append(torch.cat(model(ids, output_hidden_states=True).hidden_states)[:, 1:-1])
        means.append(torch.cat(states, dim=1).float().mean(dim=1).numpy())
    return np.array(means)


def correlations(vectors: np.ndarray, marks: np.ndarray) -> str:
    """Of a ridge regression with the marks: fitted on few essays, and on the rest."""
    vectors = scale(vectors)

    def correlation(fitted: np.ndarray, judged: np.ndarray) -> float:
        ridge = RidgeCV(np.logspace(2, 4, 5)).fit(vectors[fitted], marks[fitted])
        return np.corrcoef(ridge.predict(vectors[judged]), marks[judged])[0, 1]

    folds = [
        fold
        for seed in range(10)
        for fold in KFold(ESSAYS // FEW, shuffle=True, random_state=seed).split(marks)
    ]
    from_few = np.mean([correlation(few, many) for many, few in folds])
    from_many = np.mean([correlation(many, few) for many, few in folds])
    return f"{from_few:.3f}; {from_many:.3f}"


def compare(folder: Path) -> pd.DataFrame:
    table = {}
    for task, read in TASKS.items():
        essays = random.Random(0).sample(read(folder, "train"), ESSAYS)
        means = layer_means(essays, essays[0].language)
        marks = np.array([float(essay.columns["score"]) for essay in essays])
        table[task] = {
            str(list(layers)): correlations(means[:, layers].mean(axis=1), marks) for layers in CHOICES
        }
    return pd.DataFrame(table).rename_axis("Layers").reset_index()


if __name__ == "__main__":
    compared = compare(corpora.parser(__doc__).parse_args().corpora)
    REPORT.write_text(INTRODUCTION + markdown(compared), "utf-8")
