"""Hold the built-in graders against the example rubrics, and read rules from trees."""

from collections.abc import Iterator
from pathlib import Path

import corpora
import pandas as pd

import aes
from aes.pages import markdown
from aes.rules.audit_section import audit_finding
from aes.rules.extraction import Findings
from aes.rules.page import worded
from aes.rules.phrasing import Phrasing
from aes.rules.reliability import best_rules

ROOT = Path(__file__).parents[1]
NGUYEN_AND_LITMAN = ["components", "labels", "flow", "support", "typology"]
RULE_COLUMNS = ["text", "support", "gini", "precision", "precision_low", "precision_high", "recurrence"]

METHOD = """# Rules and rubrics

Made by `python experiments/rules.py --corpora DIR`. [docs/rules.md](../docs/rules.md) defines each figure;
brackets hold 95% intervals. The rubrics are the model-written examples in `examples/rubrics/`, not those
that the corpora's raters used. Arguments are mined, and the built-in graders were fitted on none of these
essays.
"""


def rubric(language: str) -> Path:
    return ROOT / f"examples/rubrics/argument-{language}.toml"


def surest_rules(found: Findings) -> str:
    say = Phrasing("en", found.study.grader.scale)
    return markdown(
        worded(best_rules(found.rules).drop_duplicates("grade"), found.study.tree, say)[RULE_COLUMNS]
    )


def traits(found: Findings) -> pd.DataFrame:
    assert found.audit
    return found.audit.traits


def builtin_grader(title: str, found: Findings) -> Iterator[str]:
    audit, say = found.audit, Phrasing("en", found.study.grader.scale)
    assert audit
    yield f"## {title} ({len(found.study.table):,} essays)\n"
    yield f"{audit_finding(audit, say)} {say('follows_length', r=say.number(audit.follows_length))}\n"
    yield markdown(audit.criteria)
    yield "Importance that belongs to no criterion:\n"
    yield markdown(audit.outside)
    yield f"A surrogate tree of {len(found.rules)} rules, on held-out essays (first, its fidelity):\n"
    yield markdown(found.agreement)


def main() -> None:
    folder = corpora.parser(__doc__).parse_args().corpora
    persuade = corpora.persuade(folder, "test")

    def audited(essays: list[aes.Essay], language: str) -> Findings:
        return aes.extract_rules(
            essays, model=aes.Model.builtin(language), rubric=rubric(language), resamples=0
        )

    chinese = audited(corpora.chinese(folder, "test"), "zh")
    tracked = {"Chinese test": chinese} | {
        f"ASAP {n}": audited(corpora.asap(folder, n), "en") for n in (1, 2)
    }
    tracking = pd.concat({name: traits(found) for name, found in tracked.items()}, names=["corpus"])
    tree = aes.extract_rules(persuade, groups=NGUYEN_AND_LITMAN)
    parts = [
        METHOD,
        *builtin_grader("The English grader on PERSUADE `test`", audited(persuade, "en")),
        *builtin_grader("The Chinese grader, of organisation, on the Chinese `test` split", chinese),
        "## How each criterion's features track people's trait marks\n",
        "Rank correlations, with nothing fitted: of the features (`r`), of length alone, and of the features "
        "with length held constant.\n",
        markdown(tracking.reset_index("corpus")),
        "## Rules from Nguyen and Litman's 33 features\n",
        "A tree fitted to people's marks on three quarters of PERSUADE `test`, and checked on the rest:\n",
        markdown(tree.agreement),
        "The most reliable rule for each grade that the tree gives:\n",
        surest_rules(tree),
        "A tree for each of their five groups:\n",
        markdown(tree.group_agreement),
    ]
    (ROOT / "reports/rules.md").write_text("\n".join(parts), encoding="utf-8")


if __name__ == "__main__":
    main()
