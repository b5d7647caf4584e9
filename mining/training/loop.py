"""The optimisation loop, with its schedule and checkpoints."""

import sys
import time
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from tqdm import tqdm

from aes.core.errors import AesError
from aes.files.replacement import replacing
from aes.languages.wording import Message
from aes.mining.training.examples import Example, show
from aes.mining.training.objective import Objective
from aes.mining.training.settings import Settings

CHECKPOINT_SECONDS = 60.0
_WARM_UP = 0.05


def schedule(main: int, auxiliary: int, settings: Settings) -> list[list[int]]:
    """Every batch, as indices into the main examples followed by the auxiliary ones."""
    random = np.random.default_rng(settings.seed)
    epochs = [
        random.permutation(main + auxiliary) for _ in range(settings.auxiliary_epochs if auxiliary else 0)
    ]
    for _ in range(settings.epochs):
        extra = main + random.permutation(auxiliary)[: round(settings.auxiliary_share * main)]
        epochs.append(random.permutation(np.concatenate([np.arange(main), extra])))
    size = settings.batch_size
    return [epoch[start : start + size].tolist() for epoch in epochs for start in range(0, len(epoch), size)]


def optimise(
    objective: Objective,
    main: Sequence[Example],
    auxiliary: Sequence[Example],
    checkpoint: Path,
    signature: str,
) -> None:
    """Train, carrying on from `checkpoint` if it exists. `signature` identifies the data and settings."""
    settings, network = objective.settings, objective.backend.network
    examples, batches = [*main, *auxiliary], schedule(len(main), len(auxiliary), settings)
    learned = network.learned() | dict(objective.named_parameters())
    rates = settings.learning_rate, settings.head_learning_rate
    groups = [[p for name, p in learned.items() if ("lora_" in name) == is_lora] for is_lora in (True, False)]
    optimiser = torch.optim.AdamW([{"params": group} for group in groups], weight_decay=0.05, fused=True)

    done = 0
    if checkpoint.exists():
        saved = torch.load(checkpoint, map_location="cpu", weights_only=True)
        if saved["signature"] != signature:
            raise AesError(Message("miner.training.other_checkpoint", path=checkpoint))
        for name, parameter in learned.items():
            parameter.data.copy_(saved["weights"][name])
        optimiser.load_state_dict(saved["optimiser"])
        done = saved["done"]

    network.train()
    saved_at = time.monotonic()
    progress = tqdm(batches[done:], "Training", len(batches), initial=done, unit="batch", file=sys.stderr)
    for step, batch in enumerate(progress, start=done):
        # Seeded by the step, so that a resumed run ends as an unbroken one does.
        random = np.random.default_rng([settings.seed, step])
        torch.manual_seed(int(random.integers(2**31)))
        lessons = [
            show(
                examples[number],
                objective.input_builder,
                random,
                random.random() < settings.unparagraphed_share,
                shuffled,
            )
            for number in batch
            for shuffled in (False, True)[: 1 + (random.random() < settings.shuffled_share)]
        ]
        position = (step + 1) / (len(batches) + 1)
        for group, rate in zip(optimiser.param_groups, rates, strict=True):
            group["lr"] = rate * min(position / _WARM_UP, (1 - position) / (1 - _WARM_UP))
        loss = objective(lessons, random)
        optimiser.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(learned.values(), 1.0)
        optimiser.step()
        if step % 20 == 0:
            progress.set_postfix(loss=f"{loss.item():.2f}", refresh=False)
        if time.monotonic() - saved_at >= CHECKPOINT_SECONDS:
            weights = {name: parameter.data for name, parameter in learned.items()}
            state = {
                "signature": signature,
                "done": step + 1,
                "weights": weights,
                "optimiser": optimiser.state_dict(),
            }
            with replacing(checkpoint) as temporary:
                torch.save(state, temporary)
            saved_at = time.monotonic()
    network.eval()
    if not all(parameter.isfinite().all() for parameter in learned.values()):
        checkpoint.unlink(missing_ok=True)
        raise AesError(Message("miner.training.diverged"))
