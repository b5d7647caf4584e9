"""From essays to their analyses: in input order, cached, and on as many cores or machines as there are."""

from collections.abc import Iterable, Iterator
from functools import cache
from typing import Unpack

from aes.core.analysis import Analysis
from aes.core.essay import Essay
from aes.features.catalogue import check_groups
from aes.mining.miner import Miner, MinerChoice
from aes.pipeline.jobs import AnalysisSettings, SettingsFor
from aes.pipeline.options import RunOptions
from aes.pipeline.stream import stream


def analyse(
    essays: Iterable[Essay],
    *,
    miner: MinerChoice = None,
    groups: Iterable[str] | None = None,
    **options: Unpack[RunOptions],
) -> Iterator[tuple[Essay, Analysis]]:
    """Screen and mine each essay and compute its features.

    `miner` is a miner or its folder; by default each language has its built-in one. `groups` are the feature
    groups, by default all. An essay that cannot be analysed gets an analysis whose `status` says why.
    """
    return stream(essays, _settings_for(miner, tuple(check_groups(groups))), **options)


def mine(
    essays: Iterable[Essay], *, miner: MinerChoice = None, **options: Unpack[RunOptions]
) -> Iterator[tuple[Essay, Analysis]]:
    """Find the argument of each whole essay. Nothing is set aside and no feature is computed."""
    return stream(essays, _settings_for(miner, None), **options)


def _settings_for(miner: MinerChoice, groups: tuple[str, ...] | None) -> SettingsFor:
    own = Miner.named(miner)
    return cache(lambda language: AnalysisSettings(own or Miner.builtin(language), groups))
