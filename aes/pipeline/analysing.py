"""From essays to their analyses: in input order, cached, and on as many cores or machines as there are."""

from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any, Unpack

from aes.core.analysis import Analysis
from aes.core.essay import Essay
from aes.features.catalogue import check_groups
from aes.files.opening import as_essays
from aes.mining.miner import Miner, MinerChoice
from aes.pipeline.jobs import AnalysisSettings, SettingsFor
from aes.pipeline.options import RunOptions
from aes.pipeline.stream import stream


def analyse(
    essays: Any,
    *,
    miner: MinerChoice = None,
    groups: Iterable[str] | None = None,
    **options: Unpack[RunOptions],
) -> Iterator[tuple[Essay, Analysis]]:
    """Screen and mine each essay and compute its features.

    Parameters
    ----------
    essays
        Paths, a DataFrame with a `text` column, a Series of texts, or `Essay`s.
    miner : Miner or path, optional
        By default each language has its built-in one.
    groups : list of str, optional
        The feature groups. By default all.
    **options
        `workers`, `device`, `cluster` and `progress`.

    Returns
    -------
    iterator of (Essay, Analysis)
        In input order. An essay that cannot be analysed gets an analysis whose `status` says why.

    Examples
    --------
    >>> [(essay, analysis)] = analyse([Essay("1", "Schools should start later.")], groups=["length"])
    >>> analysis.status, int(analysis.features["words"])
    ('ok', 4)
    """
    return stream(as_essays(essays), _settings_for(miner, tuple(check_groups(groups))), **options)


def mine(
    essays: Any, *, miner: MinerChoice = None, **options: Unpack[RunOptions]
) -> Iterator[tuple[Essay, Analysis]]:
    """Find the argument of each whole essay. Nothing is set aside and no feature is computed.

    Parameters
    ----------
    essays, miner, **options
        As in `analyse`.

    Returns
    -------
    iterator of (Essay, Analysis)
        In input order. The argument is `analysis.argument`.

    Examples
    --------
    >>> [(essay, analysis)] = mine("examples/essays/en-01.txt")
    >>> "claim" in {component.type for component in analysis.argument.components}
    True
    """
    return stream(as_essays(essays), _settings_for(miner, None), **options)


def _settings_for(miner: MinerChoice, groups: tuple[str, ...] | None) -> SettingsFor:
    own = Miner.named(miner)
    return cache(lambda language: AnalysisSettings(own or Miner.builtin(language), groups))
