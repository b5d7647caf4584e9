"""When a new grader may build on the built-in one: the one check for leaks through it."""

import logging
from collections.abc import Iterable

import pandas as pd

from aes.grading.fitted import FittedGrader
from aes.grading.model import Model
from aes.languages.wording import Message
from aes.mining.miner import Miner, MinerChoice

_log = logging.getLogger(__name__)
_MOST_SEEN = 0.02


def builtin_prior(
    table: pd.DataFrame,
    *,
    groups: Iterable[str] | None = None,
    miner: MinerChoice = None,
    new_prompts: bool = False,
) -> FittedGrader | None:
    """The built-in grader of the table's language, unless building on it would be wrong, which is logged.

    Give the whole table, with any test essays. Set `new_prompts` if results are to hold for unseen prompts,
    as those of an evaluation are: the built-in grader must then have seen none of the essays or prompts.
    """
    # The prior would bring in every group.
    if groups is not None:
        return None
    builtin = Model.builtin(table["language"].iloc[0])
    if Miner.open(miner, builtin.language).fingerprint != builtin.miner.fingerprint:
        reason = "other_miner"
    elif builtin.grader.seen(table).mean() > (0 if new_prompts else _MOST_SEEN):
        reason = "seen_essays"
    elif new_prompts and builtin.grader.seen_prompts(table).any():
        reason = "seen_prompts"
    else:
        return builtin.grader
    _log.warning(Message(f"grader.no_prior_{reason}"))
    return None
