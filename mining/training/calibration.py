"""Make a miner give rare labels about as often as they occur, since their counts are features.

Taking the likeliest label starves the rare ones. This needs held-out essays but not their labels.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from math import log

from aes.mining.decoding.links import decode_links
from aes.mining.decoding.tagged import TaggedEssay
from aes.mining.labelled import Labelled
from aes.mining.model.config import MinerConfig

FEWEST_ESSAYS = 20
_FEWEST_LABELS = 40
_LOWEST_RATIO = 0.85
"""Of the training rate. Matching it fully would cost accuracy on the common labels."""
_ROUNDS = 10
_LARGEST_OFFSET = 3.0


def calibrate(
    config: MinerConfig, typical: Sequence[Labelled], held_out: Sequence[TaggedEssay]
) -> MinerConfig:
    """Raise each label that is rarer in the miner's tagged_essays of `held_out` than in `typical` essays."""
    if len(held_out) < FEWEST_ESSAYS:
        return config
    names = config.labels.components
    known = Counter(component.type for essay in typical for component in essay.argument.components)
    known.update(name for essay in typical for link in essay.argument.relations for name in link.types)
    scale = sum(len(r.sentences) for r in held_out) / sum(len(essay.document.sentences) for essay in typical)

    def fit(
        config: MinerConfig, labels: Sequence[str], count: Callable[[MinerConfig], Counter[str]]
    ) -> MinerConfig:
        wanted = {
            name: _LOWEST_RATIO * scale * known[name] for name in labels if known[name] >= _FEWEST_LABELS
        }
        for number in range(_ROUNDS):
            given, offsets = count(config), dict(config.decoding.offsets)
            for name, target in wanted.items():
                step = log((target + 1) / (given[name] + 1)) * 0.6 * 0.9**number
                offsets[name] = round(min(max(offsets.get(name, 0.0) + step, 0.0), _LARGEST_OFFSET), 3)
            config = replace(config, decoding=replace(config.decoding, offsets=offsets))
        return config

    def components(config: MinerConfig) -> Counter[str]:
        return Counter(
            names[run.kind] for tagged in held_out for run in replace(tagged, config=config).runs()
        )

    # Headings are labelled as filler and never mined, so its true rate is not known.
    argued = [name for name in names if name != config.labels.filler]
    config = fit(replace(config, decoding=replace(config.decoding, offsets={})), argued, components)
    if not config.labels.vertical:
        return config
    scored = [r.score_pairs(runs) for r in held_out if len(runs := replace(r, config=config).runs()) > 1]

    def relations(config: MinerConfig) -> Counter[str]:
        return Counter(name for each in scored for link in decode_links(*each, config) for name in link.types)

    return fit(config, config.labels.predicted_relations, relations)
