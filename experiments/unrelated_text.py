"""Train the detector of text on another topic, on training essays with parts of others spliced in.

A network is trained for each fold, and the shipped one is their mean. The levels of proof are set on the
honest essays that each network did not see. Needs PyTorch.
"""

import random
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate
from typing import NamedTuple

import corpora
import numpy as np
import torch
from numpy.typing import NDArray
from safetensors.numpy import save_file
from sklearn.preprocessing import StandardScaler
from torch.nn.utils.rnn import pad_sequence

from aes import Essay
from aes.core.document import Document, Sentence
from aes.languages.lexicon import tables_of
from aes.languages.passage import Passage
from aes.languages.preparation import prepare
from aes.screening.endings import find_closing_notes, find_references
from aes.screening.stretches import measure_stretches
from aes.screening.unrelated import NETWORK_FILE

MOST_ESSAYS = 2000
"""Of each corpus."""
EXAMPLES = 9000
FOLDS = 3
HIDDEN = 48
EPOCHS = 8
BATCH = 32
RATE = 0.01
DECAY = 0.1
FALSE_ALARMS = {"sure": 0.005, "doubt": 0.02}
"""The share of honest essays, in the corpus that has most, that may reach each level of proof under one
fold's network. The mean of the networks is steadier, so fewer reach it there."""


class Source(NamedTuple):
    """An honest essay."""

    document: Document
    task: str
    corpus: int


class Example(NamedTuple):
    measures: NDArray[np.float16]
    """A row for each stretch."""
    right: NDArray[np.bool_]
    """The stretches that are the padding. None are in an honest essay."""
    host: int


class Placed(NamedTuple):
    sentence: Sentence
    opens_paragraph: bool
    origin: int
    """The number of its donor, or 0."""


def varied(document: Document, chance: random.Random) -> Document:
    """Often with sentences left out, as a stand-in for writers who are briefer and repeat themselves less."""
    if chance.random() < 0.5:
        return document
    share = chance.uniform(0.3, 0.9)
    openings = {paragraph[0] for paragraph in Passage(document).paragraphs}
    kept = (s for n, s in enumerate(document.sentences) if chance.random() < share + 0.2 * (n in openings))
    return replace(document, sentences=tuple(kept) or document.sentences)


def excerpt(donor: Document, characters: float, chance: random.Random) -> list[Sentence]:
    """About so many characters from the donor's start, middle or end."""
    sentences = list(donor.sentences)
    if backwards := chance.random() < 0.25:
        sentences.reverse()
    sentences = sentences[chance.choice([0, chance.randrange(len(sentences) // 2 + 1)]) :]
    count = 1 + sum(size < characters for size in accumulate(len(s.text) for s in sentences))
    return sentences[:count][:: -1 if backwards else 1]


def placed(sentences: Sequence[Sentence], origin: int, has_breaks: bool) -> list[Placed]:
    return [
        Placed(sentence, has_breaks and (n == 0 or sentence.paragraph != sentences[n - 1].paragraph), origin)
        for n, sentence in enumerate(sentences)
    ]


def splice(host: Document, donors: Sequence[Document], has_task: bool, chance: random.Random) -> list[Placed]:
    """The host's sentences, with an excerpt of each donor among them."""
    has_breaks = chance.random() < 0.85
    parts = placed(host.sentences, 0, has_breaks)
    length = sum(len(sentence.text) for sentence in host.sentences)
    for origin, donor in enumerate(donors, 1):
        is_long = len(donors) == 1 and chance.random() < 0.3
        share = chance.uniform(1, 3.5) if is_long else chance.triangular(0.2, 0.8, 0.5) / len(donors)
        keeps_breaks = chance.random() < (0.7 if has_breaks else 0.3)
        padding = placed(excerpt(donor, share * length, chance), origin, keeps_breaks)
        # Without a task, nothing but its coming first tells the essay from padding that is longer.
        own = [n for n, part in enumerate(parts) if not part.origin and (n or has_task)]
        breaks = [n for n in own if parts[n].opens_paragraph]
        start = [0] if has_task and chance.random() < 0.5 else [len(parts)]
        places = chance.choices([[len(parts)], start, breaks, own], [2 + 4 * is_long, 1 + 2 * is_long, 3, 3])[
            0
        ]
        place = chance.choice(places or [len(parts)])
        parts[place:place] = padding
    return parts


def example(parts: Sequence[Placed], language: str, task: str, host: int) -> Example | None:
    """None if the essay is too short to measure, or no stretch is nearly the padding."""
    numbers = accumulate(part.opens_paragraph for part in parts)
    sentences = (replace(part.sentence, paragraph=n) for part, n in zip(parts, numbers, strict=True))
    essay = Passage(Document(language, tuple(sentences)))
    starts, ends, measures = measure_stretches(essay, Passage.of_task(task, language))
    origins = [part.origin for part in parts]
    right = np.zeros(len(starts), dtype=bool)
    for origin in set(origins) - {0}:
        first = origins.index(origin)
        miss = np.abs(starts - first) + np.abs(ends - first - origins.count(origin))
        right |= miss <= min(miss.min(initial=9), 2)
    if not len(starts) or right.any() != any(origins):
        return None
    return Example(np.column_stack(list(measures.values())).astype(np.float16), right, host)


def spliced_examples(sources: Sequence[Source], chance: random.Random) -> Iterator[Example | None]:
    for n in range(EXAMPLES):
        number = n * len(sources) // EXAMPLES
        host = sources[number]
        others = [
            other
            for other in chance.sample(sources, min(30, len(sources)))
            if other is not host and (other.task != host.task or not host.task)
        ]
        # An essay that misses its task altogether is off topic, and holds no padding.
        task = chance.choices(["", host.task, others[-1].task if others else ""], [45, 50, 5])[0]
        donors = [
            varied(other.document, chance) for other in others[: chance.choices([0, 1, 2], [5, 12, 3])[0]]
        ]
        parts = splice(varied(host.document, chance), donors, bool(task), chance)
        yield example(parts, host.document.language, task, number)


def honest_examples(sources: Sequence[Source], with_task: bool) -> list[Example]:
    found = (
        example(placed(document.sentences, 0, True), document.language, task * with_task, number)
        for number, (document, task, _) in enumerate(sources)
        if task or not with_task
    )
    return list(filter(None, found))


def log_odds(network: torch.nn.Module, scaler: StandardScaler, examples: Sequence[Example]) -> torch.Tensor:
    """A row for each example and a column for each of its stretches."""
    measures = torch.from_numpy(np.concatenate([example.measures for example in examples])).float()
    mean, scale = (torch.from_numpy(values).float() for values in (scaler.mean_, scaler.scale_))
    outputs = network((measures - mean) / scale)[:, 0]
    rows = outputs.split([len(example.right) for example in examples])
    return pad_sequence(rows, batch_first=True, padding_value=-1e4)


def train(examples: Sequence[Example], scaler: StandardScaler) -> torch.nn.Sequential:
    """One hidden layer, which picks the padded stretch or none of an essay's stretches."""
    layers = torch.nn.Linear(scaler.n_features_in_, HIDDEN), torch.nn.ReLU(), torch.nn.Linear(HIDDEN, 1)
    network = torch.nn.Sequential(*layers)
    torch.nn.init.constant_(network[-1].bias, -5)
    batches = torch.utils.data.DataLoader(examples, BATCH, shuffle=True, collate_fn=list)
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=DECAY)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, RATE, total_steps=EPOCHS * len(batches))
    for _ in range(EPOCHS):
        for batch in batches:
            right = pad_sequence([torch.from_numpy(example.right) for example in batch], batch_first=True)
            # The first column stands for "no padding".
            right = torch.column_stack([~right.any(dim=1), right])
            chances = torch.nn.functional.pad(log_odds(network, scaler, batch), (1, 0)).log_softmax(dim=1)
            loss = -chances.masked_fill(~right, -1e4).logsumexp(dim=1).mean()
            optimiser.zero_grad()
            loss.backward()
            optimiser.step()
            schedule.step()
    return network.requires_grad_(False)


def merged(
    networks: Sequence[torch.nn.Sequential], scaler: StandardScaler
) -> dict[str, NDArray[np.floating]]:
    """One network that gives the mean of their outputs, from measures that are not scaled."""
    hidden = torch.cat([network[0].weight for network in networks]).numpy().T / scaler.scale_[:, None]
    return {
        "hidden": hidden,
        "hidden_bias": torch.cat([network[0].bias for network in networks]).numpy() - scaler.mean_ @ hidden,
        "output": torch.cat([network[-1].weight[0] for network in networks]).numpy() / len(networks),
        "bias": np.mean([network[-1].bias.numpy() for network in networks], axis=0),
    }


def fit(sources: Sequence[Source], honest: list[list[Example]], spliced: list[Example]) -> dict[str, NDArray]:
    """The weights and the levels of proof. `honest` holds the essays without their tasks, and with them."""
    torch.manual_seed(0)
    examples = [*spliced, *honest[0], *honest[1]]
    scaler = StandardScaler().fit(
        np.concatenate([example.measures[::7] for example in examples], dtype=float)
    )
    networks = [train([e for e in examples if e.host % FOLDS != fold], scaler) for fold in range(FOLDS)]

    def proofs(found: Sequence[Example]) -> NDArray[np.float64]:
        return np.array(
            [log_odds(networks[e.host % FOLDS], scaler, [e]).logsumexp(dim=1).item() for e in found]
        )

    groups = [
        proofs(group)
        for found in honest
        for corpus in {source.corpus for source in sources}
        if (group := [e for e in found if sources[e.host].corpus == corpus])
    ]
    padded = proofs([example for example in spliced if example.right.any()])
    levels = {}
    for name, share in FALSE_ALARMS.items():
        levels[name] = np.array([max(np.quantile(group, 1 - share) for group in groups)])
        reached = np.mean(padded >= levels[name])
        print(f"{name}: log odds {levels[name][0]:.1f}, reached by {reached:.0%} of padding")
    return merged(networks, scaler) | levels


def source_of(essay: Essay, corpus: int) -> Source:
    """The essay as the detector meets it: without its sign-off and its sources."""
    passage = Passage(prepare(essay.text, str(essay.language)))
    ending = find_references(passage) | find_closing_notes(passage)
    body = passage.document.sentences[: min(ending, default=None)]
    return Source(replace(passage.document, sentences=body), essay.prompt or essay.title, corpus)


def main() -> None:
    for language, own in corpora.unmarked_corpora(__doc__).items():
        chance, sources = random.Random(0), []
        for corpus, essays in enumerate(own):
            sources += [source_of(e, corpus) for e in chance.sample(essays, min(len(essays), MOST_ESSAYS))]
        honest = [honest_examples(sources, with_task) for with_task in (False, True)]
        weights = fit(sources, honest, list(filter(None, spliced_examples(sources, chance))))
        sample = Passage(max((source.document for source in sources), key=lambda d: len(d.sentences)))
        save_file(
            {name: np.ascontiguousarray(array, np.float32) for name, array in weights.items()},
            tables_of(language) / NETWORK_FILE,
            {"measures": " ".join(measure_stretches(sample, Passage.of_task("", language)).measures)},
        )


if __name__ == "__main__":
    main()
