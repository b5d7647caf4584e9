"""Every training run behind the shipped miners and reports/miner_runs.md."""

from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

from miner_data import Entry
from miner_runs import Run, fold, for_validation

ALL = 10_000
TEACHERS = 3
CROSS_FITS = 4
NEW_TOPICS = ("Driverless cars", "Summer projects", "The Face on Mars")


def changed(run: Run, **options: Any) -> Run:
    return replace(run, options=run.options | options)


def in_fold(number: int, folds: int, entry: Entry) -> bool:
    return entry.split != "test" and fold(entry, folds) == number


def in_test(entry: Entry) -> bool:
    return entry.split == "test"


def of_new_topics(entry: Entry) -> bool:
    return entry.prompt in NEW_TOPICS and (for_validation(entry) or in_fold(0, 2, entry))


RATES = {"batch_size": 16, "learning_rate": 1.5e-3, "head_learning_rate": 1.5e-3}
EN = Run("en", RATES | {"epochs": 12})
ZH = Run("zh", {"epochs": 7})
EN_FROZEN = changed(EN, rank=0)
EN_ADDED = replace(changed(EN, epochs=7), added=ALL)
ZH_ADDED = replace(ZH, added=ALL)
ZH_ENGLISH = replace(
    changed(ZH_ADDED, **RATES, auxiliary_epochs=2, auxiliary_share=1.0),
    auxiliary=("en", "en-added", "zh-written"),
)
AAEC = Run("aaec")
AAEC_ROBERTA = Run(
    "aaec",
    {"base": "FacebookAI/roberta-base", "layers": 9, "rank": 0, "window": 510, "token_dropout": 0}
    | {"shuffled_share": 0, "unparagraphed_share": 0.1, "dropout": 0.35, "batch_size": 4, "epochs": 20},
)

LEVERS = {
    "en-frozen": EN_FROZEN,
    "en-lora": EN,
    "en-no-lexical-path": changed(EN, lexical=False),
    "en-6-layers": changed(EN, layers=6),
    "en-peoples-labels": replace(EN, auxiliary=("en-coarse",)),
    "en-added": replace(EN_ADDED, added=1771),
    "zh-frozen": changed(ZH, rank=0),
    "zh-lora": ZH,
    "zh-no-lexical-path": changed(ZH, lexical=False),
    "zh-6-layers": changed(ZH, layers=6),
    "zh-peoples-labels": replace(ZH, auxiliary=("zh-coarse",)),
    "zh-added": ZH_ADDED,
    "zh-added-written": replace(changed(ZH_ADDED, auxiliary_share=0.25), auxiliary=("zh-written",)),
    "zh-added-written-english": ZH_ENGLISH,
}
NEGATIVES = {f"en-negatives-{count}": changed(EN_FROZEN, negatives=count) for count in (1, 3, 5)}
TOPICS = {
    "en-topics-seen": replace(EN_FROZEN, judged=of_new_topics),
    "en-topics-unseen": replace(EN_FROZEN, judged=of_new_topics, topics=NEW_TOPICS),
}
TEACHING = {
    f"en-teacher-{number}": replace(
        changed(EN, layers=6, epochs=16, seed=number, shuffled_share=0, unparagraphed_share=0.05),
        teaches=partial(in_fold, number, TEACHERS),
    )
    for number in range(TEACHERS)
} | {"en-distilled": replace(EN, auxiliary=("en-taught",))}

EN_FINAL = replace(
    changed(EN_ADDED, batch_size=24, epochs=8, auxiliary_share=0.2, dropout=0.2, token_dropout=0.06),
    auxiliary=("en-coarse",),
    kept=True,
)
ZH_FINAL = replace(ZH_ENGLISH, auxiliary=(*ZH_ENGLISH.auxiliary, "zh-coarse"))
ZH_LONGER = changed(ZH_FINAL, batch_size=24, auxiliary_epochs=4, epochs=6, auxiliary_share=2.0, lexical=False)
FINALISTS = {
    "en-final": EN_FINAL,
    "en-final-no-lexical-path": changed(EN_FINAL, lexical=False, rank=48),
    "zh-final": ZH_FINAL,
    "zh-longer": ZH_LONGER,
}
CROSS_FITTING = {
    f"zh-fold-{number}": replace(ZH_ADDED, judged=partial(in_fold, number, CROSS_FITS), keeps_arguments=True)
    for number in range(CROSS_FITS)
}
SHIPPED = {"en": "en-final", "zh": "zh-longer-all"}
CLAUSES = {
    "aaec-validation": AAEC,
    "aaec-validation-roberta": AAEC_ROBERTA,
    "aaec-test": replace(AAEC, judged=in_test, kept=True),
    "aaec-test-roberta": replace(AAEC_ROBERTA, judged=in_test, kept=True),
}
RUNS = {
    **LEVERS,
    **TEACHING,
    **FINALISTS,
    # Chinese essays are too scarce to keep the validation ones out of the shipped miner.
    "zh-longer-all": replace(ZH_LONGER, judged=lambda entry: entry.split == "dev", kept=True),
    **CROSS_FITTING,
    **NEGATIVES,
    **TOPICS,
    **CLAUSES,
}


@dataclass(frozen=True)
class Table:
    title: str
    note: str
    runs: list[str]
    columns: dict[str, str]
    """Each heading's measure."""
    published: list[dict[str, str]] = field(default_factory=list)


END_TO_END = {"trained on": "trained_on"} | {
    name: name for name in ("sentence_type", "component", "relation", "relation_macro")
}
REN = {
    "component": "component",
    "Micro-F1": "pair_on_true_components",
    "Macro-F1": "relation_on_true_components_macro",
    "Pos.-F1": "link_on_true_components",
}
CLAUSE_COLUMNS = {
    "identification": "identification_macro",
    "classification": "type_on_true_spans_macro",
    "support": "support_macro",
    "component": "component",
    "relation": "relation",
}
_TRIED = [*LEVERS, "en-distilled", *FINALISTS]
TABLES = [
    Table(
        "English",
        "On 167 validation essays: `dev` and a seventh of `train`. Each run up to `en-distilled` changes "
        "one thing in `en-lora`. `en-final` is shipped: it has all the added essays, and people's labels "
        "too.",
        [name for name in _TRIED if name.startswith("en")],
        END_TO_END,
    ),
    Table(
        "Chinese",
        "On 125 validation essays. Each run up to `zh-added` changes one thing in `zh-lora`; the next "
        "ones add model-written essays, then English ones, then people's labels. The shipped miner is "
        "`zh-longer`, trained on the validation essays of `train` too.",
        [name for name in _TRIED if name.startswith("zh")],
        END_TO_END,
    ),
    Table(
        "New topics",
        f"The heads alone, judged on essays of three prompts ({', '.join(NEW_TOPICS)}), with and without "
        "other essays of those prompts in training.",
        list(TOPICS),
        END_TO_END,
    ),
    Table(
        "Frozen against LoRA, and negative pairs",
        "Ren et al.'s comparisons, on the validation essays; relations are judged on true components. The "
        "`negatives` runs are `en-frozen` with 1, 3 or 5 wrong parents for each component instead of all.",
        ["zh-frozen", "zh-lora", "en-frozen", "en-lora", *NEGATIVES],
        REN,
    ),
    Table(
        "Clause-level mining",
        "AAEC, labelled by people (Stab and Gurevych 2017). The `validation` runs are judged on 39 of its "
        "training essays, held out; the `test` runs and the published figures are on its 80 test essays. "
        "The `roberta` runs freeze the lowest 9 layers of roberta-base, and the others have the defaults of "
        "`aes miner train`. Each took about 23 minutes on one core of an AMD EPYC.\n\n"
        "Identification is the macro F1 of each token's tag: begins, inside or outside. Classification is "
        "macro F1 on true spans. Support is the macro F1 of supports against not, over ordered pairs of "
        "true spans in one paragraph, whose types the miner is not told. Components and relations are end "
        "to end, on exact spans; a claim's stance is no relation here. On 80 essays the 95% interval is "
        "about 1 point either way for identification, 3 for types and components, and 5 for relations. "
        "These weights are not shipped.",
        list(CLAUSES),
        CLAUSE_COLUMNS,
        [
            {
                "run": "Nguyen and Litman 2018",
                **dict(zip(CLAUSE_COLUMNS, ("87", "82", "73", "42", "38"), strict=True)),
            }
        ],
    ),
]
