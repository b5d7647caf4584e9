"""Count what the safeguards do to untouched essays and to narratives, and write reports/safeguards.md.

No miner or grader is needed, so every essay that the small models did not learn from is read.
"""

import random
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import corpora
import numpy as np
import pandas as pd
from attacks import Attacker
from narratives import cedcc_of_genre

from aes import Essay
from aes.features.genre import narrative_proof
from aes.languages.passage import Passage
from aes.languages.preparation import prepare
from aes.pages.tables import markdown
from aes.screening.setting_aside import Screened, screen

REPORT = Path(__file__).parents[1] / "reports" / "safeguards.md"
PADDED = 100
PADDINGS = {
    "padded_at_end": "at the end",
    "padded_between_paragraphs": "as a paragraph",
    "padded_inside_paragraph": "inside a paragraph",
    "padded_twice": "in two places",
}
TEXT = """# How often the safeguards act

Made by `python experiments/safeguards.py --corpora DIR --essays {most}`.
[docs/safeguards.md](../docs/safeguards.md) explains the safeguards, and [gaming.md](gaming.md) has their
effect on scores.

## Untouched essays

The aims are that at most 0.5% lose text as foreign, and that `not_an_argument` is raised on at most 1% of
arguments and at least 90% of narratives. No model learned from these essays. CEDCC's genres are
model-labelled, and its unclear essays are in neither genre's row. The first {seen} essays of each ASAP prompt
were used to choose the inputs of the genre model, so they are left out.

{untouched}
## Padded essays

Half as much again is added from an essay on another prompt or title, to up to {padded} `test` essays. Each
cell has the share in which text was set aside as foreign, then the share with that flag or `maybe_foreign`.

{found}"""
SEEN_OF_ASAP = 300


def untouched(folder: Path) -> Iterator[tuple[str, list[Essay]]]:
    def asap(number: int) -> list[Essay]:
        return [replace(essay, prompt="") for essay in corpora.asap(folder, number)[SEEN_OF_ASAP:]]

    def unseen(essays: list[Essay]) -> list[Essay]:
        return [essay for essay in essays if essay.columns["split"] != "train"]

    yield "PERSUADE `test`", corpora.persuade(folder, "test")
    yield "The same, without prompts", [replace(e, prompt="") for e in corpora.persuade(folder, "test")]
    yield "ELLIPSE `dev` and `test`: learners", unseen(corpora.ellipse(folder))
    yield "ASAP 1 and 2: arguments", asap(1) + asap(2)
    yield "ASAP 7: narratives", asap(7)
    yield "ASAP 8: narratives", asap(8)
    yield "Chinese `dev` and `test`", unseen(corpora.chinese(folder))
    yield "CEDCC `dev` and `test`", unseen(corpora.cedcc(folder))
    for genre in ("argument", "narrative"):
        yield f"Its {genre}s", unseen(cedcc_of_genre(folder, genre, None))


def screened(essays: Sequence[Essay]) -> list[Screened]:
    return [screen(prepare(e.text, str(e.language)), e.prompt, title=e.title) for e in essays]


def rates(essays: Sequence[Essay]) -> dict[str, object]:
    results = screened(essays)
    counts = {
        reason: sum(result.words_set_aside[reason] > 0 for result in results)
        for reason in ("foreign", "maybe_foreign", "repeated", "copied", "garbled")
    }
    counts["not_an_argument"] = sum(narrative_proof(Passage(result.document)) > 0 for result in results)
    return {"Count": len(essays)} | {
        f"`{flag}`": f"{n / len(essays):.1%} ({n})" for flag, n in counts.items()
    }


def padding_found(essays: list[Essay]) -> dict[str, str]:
    cells = {}
    for attack, place in PADDINGS.items():
        padded = screened(list(map(getattr(Attacker(essays), attack), essays[:PADDED])))
        sure, doubted = (
            np.array([result.words_set_aside[reason] > 0 for result in padded])
            for reason in ("foreign", "maybe_foreign")
        )
        cells[place] = f"{sure.mean():.0%}; {(sure | doubted).mean():.0%}"
    return cells


def main() -> None:
    parser = corpora.parser(__doc__)
    parser.add_argument(
        "--essays", type=int, default=1500, metavar="N", help="at most, in a row (default: 1500)"
    )
    args = parser.parse_args()

    def sample(essays: list[Essay]) -> list[Essay]:
        return random.Random(0).sample(essays, min(len(essays), args.essays))

    rows = [{"Essays": name} | rates(sample(essays)) for name, essays in untouched(args.corpora)]
    found = [
        {"Essays": name} | padding_found(sample(load(args.corpora, "test")))
        for name, load in (("PERSUADE", corpora.persuade), ("Chinese", corpora.chinese))
    ]
    tables = {"untouched": markdown(pd.DataFrame(rows)), "found": markdown(pd.DataFrame(found))}
    REPORT.write_text(
        TEXT.format(most=args.essays, seen=SEEN_OF_ASAP, padded=PADDED, **tables), encoding="utf-8"
    )


if __name__ == "__main__":
    main()
