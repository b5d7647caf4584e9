"""Judge a miner against essays with known arguments."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

import pandas as pd
from tqdm import tqdm

from aes.core.argument import Component
from aes.core.errors import AesError
from aes.core.essay import Essay
from aes.languages.wording import Message
from aes.mining.decoding.tagged import TaggedEssay
from aes.mining.labelled import Labelled, one_language
from aes.mining.metrics import NO_RELATION, Items, Tally, end_to_end_items, pair_items
from aes.mining.mined import with_heading
from aes.mining.miner import Miner, MinerChoice


@dataclass(frozen=True)
class MinerEvaluation:
    summary: pd.DataFrame
    """A row for each measure: precision, recall and F1 in percent, and F1's 95% interval."""
    by_label: pd.DataFrame


def evaluate_miner(
    essays: Iterable[Essay], miner: MinerChoice = None, device: str = "cpu"
) -> MinerEvaluation:
    """Measure how well a miner finds arguments that are known.

    Parameters
    ----------
    essays : iterable of Essay
        Each with its `argument`, as `read_essays` gives them from brat or JSON Lines.
    miner : Miner or path, optional
        By default the built-in miner of the essays' language.
    device : {"cpu", "cuda"}

    Examples
    --------
    >>> import aes
    >>> [(essay, analysis)] = aes.mine("examples/essays/en-01.txt")
    >>> found = evaluate_miner([replace(essay, argument=analysis.argument)])
    >>> float(found.summary["f1"].max())
    100.0
    """
    references = one_language(essays)
    miner = Miner.open(miner, references[0].document.language, device)
    known = miner.config.labels.components
    if unknown := {c.type for essay in references for c in essay.argument.components} - set(known):
        types = {"unknown": ", ".join(sorted(unknown)), "known": ", ".join(filter(None, known))}
        raise AesError(Message("miner.other_types", **types))
    progress = tqdm(references, "Mining", unit="essay", disable=None)
    return compare((essay, miner.read(essay.document, essay.text)) for essay in progress)


def compare(tagged_essays: Iterable[tuple[Labelled, TaggedEssay]]) -> MinerEvaluation:
    return summarise(_items(essay, tagged) for essay, tagged in tagged_essays)


def summarise(essays: Iterable[Mapping[str, tuple[Items, Items]]]) -> MinerEvaluation:
    """The figures, from each essay's reference items and predicted items under each measure."""
    items: dict[str, list[tuple[Items, Items]]] = defaultdict(list)
    for measures in essays:
        for measure, pair in measures.items():
            items[measure].append(pair)
    # A corpus of components alone says nothing about relations.
    related = any(reference for reference, _ in items["link"])
    tallies = {
        measure: Tally.of(pairs)
        for measure, pairs in items.items()
        if related or not measure.startswith(("link", "relation", "pair"))
    }
    summary = [
        {"measure": measure + suffix, **average(tally)}
        for measure, tally in tallies.items()
        for suffix, average in (("", Tally.micro), ("_macro", Tally.macro))
        if not (suffix and measure.startswith("link"))
    ]
    by_label = [{"measure": measure, **row} for measure, tally in tallies.items() for row in tally.by_label()]
    return MinerEvaluation(pd.DataFrame(summary), pd.DataFrame(by_label))


def _items(essay: Labelled, tagged: TaggedEssay) -> dict[str, tuple[Items, Items]]:
    reference, config = essay.argument, tagged.config
    predicted = with_heading(tagged.argument(), essay.document, config.labels.filler)
    unit = config.architecture.units
    units = (
        reference.sentences if unit == "sentence" and reference.sentences else tagged.inputs.spans.tolist()
    )
    truth, guess = end_to_end_items(reference, units), end_to_end_items(predicted, units)
    result = {measure.replace("unit", unit): (truth[measure], guess[measure]) for measure in truth}

    typed = tagged.classify([(component.start, component.end) for component in reference.components])
    result["type_on_true_spans"] = _types(reference.components), _types(typed)
    pairs = (
        pair_items(reference),
        pair_items(replace(reference, relations=tagged.link(reference.components))),
    )
    related = [{item for item in side if item[-1] != NO_RELATION} for side in pairs]
    linked = [{(source, target, "linked") for source, target, _ in side} for side in related]
    result["pair_on_true_components"] = pairs
    result["relation_on_true_components"] = related[0], related[1]
    result["link_on_true_components"] = linked[0], linked[1]
    return result


def _types(components: Iterable[Component]) -> Items:
    return {(number, component.type) for number, component in enumerate(components)}
