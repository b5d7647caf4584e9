"""Hold the built-in graders against the example rubrics, train graders that obey them, and read rules."""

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
from aes.stats.metrics import qwk

ROOT = Path(__file__).parents[1]
NGUYEN_AND_LITMAN = ["components", "labels", "flow", "support", "typology"]
RULE_COLUMNS = ["text", "verdict", "support", "precision", "precision_low", "precision_high"]
TRAINING_ESSAYS = 600

METHOD = """# Rules and rubrics

Made by `python experiments/rules.py --corpora DIR`. [docs/rules.md](../docs/rules.md) defines each figure;
brackets hold 95% intervals. The rubrics are the model-written examples in `examples/rubrics/`, not those
that the corpora's raters used. Arguments are mined, and the built-in graders were fitted on none of these
essays.
"""


def rubric(language: str) -> Path:
    return ROOT / f"examples/rubrics/argument-{language}.toml"


def audited(essays: list[aes.Essay], model: aes.Model) -> Findings:
    return aes.extract_rules(essays, model=model, rubric=rubric(model.language), resamples=0)


def rules(found: Findings, table: pd.DataFrame) -> str:
    say = Phrasing("en", found.study.grader.scale)
    return markdown(worded(table.sort_values("grade", ascending=False), found.study.tree, say)[RULE_COLUMNS])


def builtin_grader(title: str, found: Findings) -> Iterator[str]:
    yield f"## {title} ({len(found.study.table):,} essays)\n"
    yield audit_finding(found.audit, Phrasing("en", found.study.grader.scale)) + "\n"
    yield markdown(found.audit.criteria)
    yield "Importance that belongs to no criterion:\n"
    yield markdown(found.audit.outside)
    yield f"Its {len(found.rules)} rules, on held-out essays. Their QWK with the grader is their fidelity.\n"
    yield markdown(found.agreement)
    yield rules(found, found.rules)


def aligned(essays: list[aes.Essay], language: str) -> list[dict[str, object]]:
    """A grader with the rubric and one without, both judged on the essays that they did not learn from."""
    learned = min(TRAINING_ESSAYS, len(essays) // 2)
    train = essays[:: len(essays) // learned][:learned]
    ids = {essay.id for essay in train}
    test, rows = [essay for essay in essays if essay.id not in ids], []
    for name, given in {"usual": None, "with the rubric": rubric(language)}.items():
        found = audited(test, aes.train(train, rubric=given))
        study, criteria = found.study, found.audit.criteria
        rows.append(
            {
                "grader": name,
                "learned from": len(train),
                "judged on": len(study.table),
                "qwk": float(qwk(study.marks, study.grades)),
                "criteria followed": f"{(criteria['verdict'] == 'agrees').sum()} of {len(criteria)}",
                "their share": criteria["share"].sum(),
                "largest gap in weight": (criteria["grader_weight"] - criteria["weight"]).abs().max(),
                "follows length": found.audit.follows_length,
                "fidelity": found.agreement["qwk"][0],
            }
        )
    return rows


def main() -> None:
    folder = corpora.parser(__doc__).parse_args().corpora
    persuade, chinese = corpora.persuade(folder, "test"), corpora.chinese(folder, "test")
    english = aes.Model.builtin("en")
    tracked = {"Chinese test": audited(chinese, aes.Model.builtin("zh"))}
    tracked |= {f"ASAP {n}": audited(corpora.asap(folder, n)[::3], english) for n in (1, 2)}
    tracking = pd.concat({name: found.audit.traits for name, found in tracked.items()}, names=["corpus"])
    costs = {"PERSUADE test": aligned(persuade, "en"), "Chinese test": aligned(chinese, "zh")}
    tree = aes.extract_rules(persuade, groups=NGUYEN_AND_LITMAN, resamples=0)
    parts = [
        METHOD,
        *builtin_grader("The English grader on PERSUADE `test`", audited(persuade, english)),
        *builtin_grader("The Chinese grader on the Chinese `test` split", tracked["Chinese test"]),
        "## What obeying the rubric costs\n",
        "`aes train` with and without `--rubric`, on part of the essays, judged on the rest.\n",
        markdown(pd.DataFrame({"corpus": name} | row for name, rows in costs.items() for row in rows)),
        "## How each criterion tracks people's trait marks\n",
        "Rank correlations, with nothing fitted: of the criterion (`r`), of length alone, and of the "
        "criterion with length held constant. Of ASAP, every third essay is used.\n",
        markdown(tracking.reset_index("corpus")),
        "## Rules from Nguyen and Litman's 33 features\n",
        "A tree fitted to people's marks on three quarters of PERSUADE `test`, and checked on the rest:\n",
        markdown(tree.agreement),
        f"Of its {len(tree.rules)} rules, the one for each grade that has the most support:\n",
        rules(tree, tree.rules.sort_values("support", ascending=False).drop_duplicates("grade")),
        "A tree for each of their five groups:\n",
        markdown(tree.group_agreement),
    ]
    (ROOT / "reports/rules.md").write_text("\n".join(parts), encoding="utf-8")


if __name__ == "__main__":
    main()
