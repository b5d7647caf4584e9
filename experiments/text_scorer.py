"""The neural baseline: a LoRA-tuned encoder that scores an essay from its text and finds no argument."""

import math
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import corpora
import numpy as np
import pandas as pd
import torch
from torch import Tensor, nn
from tqdm import tqdm
from transformers import AutoTokenizer

from aes import Essay
from aes.mining.backends.torch_backend import choose_device
from aes.mining.model.encoder import load_base
from aes.mining.training.choices import DEFAULT_ARCHITECTURES
from aes.pages import markdown
from aes.stats.bootstrap import estimate
from aes.stats.metrics import pearson, qwk

REPORT = Path(__file__).parents[1] / "reports" / "text_scorer.md"
LAYERS, RANK, RATE, BATCH, EPOCHS, WINDOW = 6, 16, 5e-4, 8, 5, 256


class TextScorer(nn.Module):
    """The mean of all the tokens' states, with the essay's length, which a mean cannot show."""

    def __init__(self, language: str) -> None:
        super().__init__()
        architecture = replace(DEFAULT_ARCHITECTURES[language], layers=LAYERS, rank=RANK)
        self.tokenizer = AutoTokenizer.from_pretrained(architecture.base)
        self.base = load_base(architecture)
        self.head = nn.Linear(self.base.config.hidden_size + 1, 1)

    def forward(self, essays: Sequence[Essay]) -> Tensor:
        texts = [essay.text.strip().replace("\n", " ¶ ") for essay in essays]
        windows = self.tokenizer(
            texts,
            truncation=True,
            max_length=WINDOW,
            return_overflowing_tokens=True,
            padding=True,
            return_tensors="pt",
        ).to(self.head.weight.device)
        mask = windows["attention_mask"]
        with torch.autocast("cuda", torch.bfloat16, enabled=mask.is_cuda):
            states = self.base(windows["input_ids"], attention_mask=mask).last_hidden_state
        owner = nn.functional.one_hot(windows["overflow_to_sample_mapping"]).T.float()
        length = owner @ mask.sum(dim=1, keepdim=True).float()
        mean = owner @ (states * mask[..., None]).sum(dim=1).float() / length
        return self.head(torch.cat([mean, 8 * (length / 500).log()], dim=1))[:, 0]

    @torch.inference_mode()
    def raw_scores(self, essays: Sequence[Essay]) -> np.ndarray:
        return torch.cat([self(essays[n : n + BATCH]) for n in range(0, len(essays), BATCH)]).cpu().numpy()


def measure(train: list[Essay], test: list[Essay]) -> dict[str, float]:
    """Pooled QWK on `test`. A tenth of `train` picks the epoch, and spreads raw scores as the marks are."""
    torch.manual_seed(0)
    scorer = TextScorer(str(train[0].language)).to(choose_device("auto"))
    held_out, fitted = train[::10], [essay for number, essay in enumerate(train) if number % 10]
    known, marks = _marks(train), _marks(fitted)
    targets = torch.tensor(
        (marks - marks.mean()) / marks.std(), dtype=torch.float32, device=scorer.head.weight.device
    )
    learned = {name: weight for name, weight in scorer.named_parameters() if weight.requires_grad}
    optimiser = torch.optim.AdamW(learned.values(), RATE)
    steps = EPOCHS * math.ceil(len(fitted) / BATCH)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 2 * RATE, steps, pct_start=0.1)
    scorer.eval()  # dropout would make a step on a processor up to three times as slow
    epochs = []
    for epoch in range(1, EPOCHS + 1):
        for batch in tqdm(torch.randperm(len(fitted)).split(BATCH), f"Epoch {epoch}", unit="batch"):
            optimiser.zero_grad()
            nn.functional.mse_loss(scorer([fitted[number] for number in batch]), targets[batch]).backward()
            optimiser.step()
            schedule.step()
        weights = {name: weight.detach().clone() for name, weight in learned.items()}
        epochs.append((epoch, weights, scorer.raw_scores(held_out)))

    epoch, weights, spread = max(epochs, key=lambda each: pearson(_marks(held_out), each[2]))
    scorer.load_state_dict(weights, strict=False)
    raw = scorer.raw_scores(test)
    grades = np.rint((raw - spread.mean()) / spread.std() * known.std() + known.mean()).clip(
        known.min(), known.max()
    )
    found = estimate({"qwk": qwk}, _marks(test), grades)["qwk"]
    low, high = found.interval()
    return {
        "trained on": len(train),
        "tested on": len(test),
        "epoch": epoch,
        "QWK": found.value,
        "QWK_low": low,
        "QWK_high": high,
    }


def _marks(essays: list[Essay]) -> np.ndarray:
    return np.array([float(essay.columns["score"]) for essay in essays])


def tasks(folder: Path) -> dict[str, tuple[list[Essay], list[Essay]]]:
    """The essays of argument_sources.py, so that the figures compare."""
    from argument_sources import labelled_essays

    loaders = {"English": ("en", corpora.persuade), "Chinese": ("zh", corpora.chinese)}
    labelled = {name: labelled_essays(folder, code, load(folder)) for name, (code, load) in loaders.items()}
    return {
        name: (corpora.where(essays, "split", "train"), corpora.where(essays, "split", "test"))
        for name, essays in labelled.items()
    }


def report(found: dict[str, dict[str, float]]) -> None:
    REPORT.write_text(
        "# A LoRA scorer that reads only the text\n\n"
        f"Made by `python experiments/text_scorer.py --corpora DIR`: the lowest {LAYERS} layers of each\n"
        f"miner's base, with LoRA of rank {RANK} and no dropout, from one seed. A tenth of `train` picks\n"
        f"the best of {EPOCHS} epochs, and nothing else is tuned. A larger base or more essays may do far\n"
        "better. QWK is pooled, with its 95% interval. The essays are those of `train` → `test` in\n"
        "[argument_sources.md](argument_sources.md), which has our graders' figures.\n\n"
        + markdown(pd.DataFrame({"language": name, **figures} for name, figures in found.items())),
        "utf-8",
    )


if __name__ == "__main__":
    report(
        {name: measure(*task) for name, task in tasks(corpora.parser(__doc__).parse_args().corpora).items()}
    )
