"""Fit the built-in miners' quality heads to rated passages and minimal pairs of the `train` splits.

The heads see no essay's mark. The rest of each miner stays as it is.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import corpora
from pairs import NO_BREAKS, RAMBLING, Pair, read_lines, read_pairs
from safetensors.numpy import save
from tqdm import tqdm

from aes import Argument, Essay
from aes.languages.preparation import prepare
from aes.mining.decoding.tagged import TaggedEssay
from aes.mining.miner import Miner
from aes.mining.model.config import QUALITY
from aes.mining.model.quality import shares_of
from aes.mining.training.quality import Contrast, RatedEssay, Rating, fit_quality, ratings_in

WRITTEN = {
    "waffle": (0.05, 0.0),
    "hollow": (0.05, 0.0),
    "vague": (0.25, 0.25),
    "irrelevant": (0.1, 0.05),
    "against": (0.2, 0.1),
    "evidence": (0.9, 0.75),
}
"""The quality and substance of a sentence that is mostly a writer's, by the kind of pair."""
STYLES = {
    "concise": (0.95, 0.9),
    "plain": (0.65, 0.65),
    RAMBLING: (0.1, 0.06),
    "ornate": (0.15, 0.1),
    "asserted": (0.2, 0.15),
}
"""The same for the sentences of the essays that were written whole."""
POINT = (0.5, 0.45)
"""The same for the few sentences of a rambling or merely asserted essay that say something."""
SAME_QUALITY = ("errors_in", "errors_out", NO_BREAKS)
SAME_SUBSTANCE = (*SAME_QUALITY, "waffle", "tight", "irrelevant")


def teaches_head(writer: str) -> bool:
    """Most writers do. The graders learn from the others, on which the head is not flattered."""
    return not writer.endswith(("1", "5"))


def rated_essays(folder: Path, language: str, split: str) -> list[Essay]:
    """Rated by people in English. The Chinese ratings are model-labelled, and all of `train`."""
    if language == "en":
        return corpora.rated_spans(folder, split)
    ratings = {line["id"]: Argument.from_json(line) for line in read_lines("quality-zh.jsonl.gz")}
    return [replace(e, argument=ratings[e.id]) for e in corpora.chinese(folder, split) if e.id in ratings]


def tag(miner: Miner, essay: Essay) -> TaggedEssay:
    return miner.read(prepare(essay.text, miner.language), essay.text)


def written_ratings(pair: Pair, version: TaggedEssay) -> Iterator[Rating]:
    inserted = list(pair.inserted())
    for start, end in version.sentences:
        written = sum(max(min(end, stop) - max(start, begin), 0) for begin, stop in inserted)
        if pair.kind in WRITTEN and written > (end - start) / 2:
            yield Rating((start, end), *WRITTEN[pair.kind])


def written_essays(miner: Miner) -> Iterator[RatedEssay]:
    """Among real essays the long ones are the good ones. In these, length and polish say nothing."""
    lines = [line for line in read_lines(f"styles-{miner.language}.jsonl.gz") if teaches_head(line["writer"])]
    if not any(line["kind"] == "asserted" for line in lines):
        # Without short essays that are poor, the head would take shortness itself for a merit.
        poor = [line for line in lines if line["kind"] in (RAMBLING, "ornate")]
        lines += [beginning(line, paragraphs) for line in poor for paragraphs in (2, 3)]
    for line in lines:
        tagged = tag(miner, Essay(line["id"], line["text"]))
        is_point = shares_of(tagged.sentences, line["points"] or [(0, 0)]).any(axis=1)
        levels = (POINT if point else STYLES[line["kind"]] for point in is_point)
        yield RatedEssay.of(
            tagged, [Rating(span, *own) for span, own in zip(tagged.sentences, levels, strict=True)]
        )


def beginning(line: dict, paragraphs: int) -> dict:
    ends = [match.end() for match in re.finditer(r".+", line["text"])]
    return line | {"text": line["text"][: ends[:paragraphs][-1]]}


def training_data(folder: Path, miner: Miner) -> tuple[list[RatedEssay], list[Contrast]]:
    rated = [
        RatedEssay.of(tag(miner, essay), ratings_in(essay.argument))
        for essay in tqdm(rated_essays(folder, miner.language, "train"), "Rated essays", disable=None)
    ]
    rated += written_essays(miner)
    pairs = [pair for pair in read_pairs(folder, miner.language, "train") if teaches_head(pair.writer)]
    contrasts, originals = [], {}
    for pair in tqdm(pairs, "Pairs", disable=None):
        tagged = tag(miner, pair.version)
        version = RatedEssay.of(tagged, list(written_ratings(pair, tagged)))
        if len(version.targets):
            rated.append(version)
        if pair.kind in SAME_SUBSTANCE:
            if pair.original.id not in originals:
                originals[pair.original.id] = RatedEssay.of(tag(miner, pair.original), [])
            contrasts.append(Contrast(originals[pair.original.id], version, pair.kind in SAME_QUALITY, True))
    return rated, contrasts


def train_head(folder: Path, language: str) -> None:
    miner = Miner.builtin(language)
    head = fit_quality(*training_data(folder, miner))
    (miner.folder / QUALITY).write_bytes(save(head))
    miner.config.save(miner.folder)
