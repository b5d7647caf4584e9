"""Every training run behind the shipped miners and reports/miner_runs.md."""

from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

from miner_data import Entry
from miner_runs import Run, fold, for_validation

ALL = 10_000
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
}
NEGATIVES = {f"en-negatives-{count}": changed(EN_FROZEN, negatives=count) for count in (1, 3, 5)}
TOPICS = {
    "en-topics-seen": replace(EN_FROZEN, judged=of_new_topics),
    "en-topics-unseen": replace(EN_FROZEN, judged=of_new_topics, topics=NEW_TOPICS),
}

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
    runs: dict[str, str]
    """What each run is, in words, by its name."""
    columns: dict[str, str]
    """Each heading's measure."""
    published: list[dict[str, str]] = field(default_factory=list)


END_TO_END = {"training essays": "trained_on"} | {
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
TABLES = [
    Table(
        "English",
        "Judged on 167 validation essays. The five rows after the first each change one thing in it. More "
        "labelled essays help more than any change to the network.",
        {
            "en-lora": "3 layers with LoRA",
            "en-frozen": "The encoder frozen",
            "en-no-lexical-path": "No convolution over cue words",
            "en-6-layers": "6 layers",
            "en-peoples-labels": "With people's coarser labels too",
            "en-added": "More model-labelled essays",
            "en-final": "**Shipped:** all model-labelled essays, and people's labels",
            "en-final-no-lexical-path": "The same at LoRA rank 48, without the convolution",
        },
        END_TO_END,
    ),
    Table(
        "Chinese",
        "Judged on 125 validation essays. The five rows after the first each change one thing in it. The "
        "shipped miner has the last row's settings, and also learned from most of the validation essays.",
        {
            "zh-lora": "4 layers with LoRA",
            "zh-frozen": "The encoder frozen",
            "zh-no-lexical-path": "No convolution over cue words",
            "zh-6-layers": "6 layers",
            "zh-peoples-labels": "With people's coarser labels too",
            "zh-added": "More model-labelled essays",
            "zh-final": "Those, people's labels, and English and model-written essays",
            "zh-longer": "The same trained for longer, without the convolution",
        },
        END_TO_END,
    ),
    Table(
        "New topics",
        f"An English miner with a frozen encoder, judged on three prompts: {', '.join(NEW_TOPICS)}.",
        {
            "en-topics-seen": "Other essays on those prompts were in training",
            "en-topics-unseen": "None were",
        },
        END_TO_END,
    ),
    Table(
        "Frozen against LoRA, and negative pairs",
        "These are Ren et al.'s comparisons, on the validation essays. The last three columns judge "
        "relations between the true components. A negative pair is a component with a wrong parent, and "
        "training shows all of them unless a row says otherwise.",
        {
            "zh-frozen": "Chinese, frozen",
            "zh-lora": "Chinese, LoRA",
            "en-frozen": "English, frozen",
            "en-lora": "English, LoRA",
            "en-negatives-1": "English, frozen, 1 negative pair for each component",
            "en-negatives-3": "The same with 3",
            "en-negatives-5": "The same with 5",
        },
        REN,
    ),
    Table(
        "Clause-level mining",
        "AAEC was labelled by people (Stab and Gurevych 2017). The validation rows are judged on 39 essays "
        "held out from its training set. The test rows and the published figures are on its 80 test essays. "
        "Each run took about 23 minutes on one core of an AMD EPYC, and none of these miners is shipped.\n\n"
        "- **Identification** is the macro F1 of each token's tag: it begins a component, lies inside one "
        "or lies outside.\n"
        "- **Classification** is the macro F1 of the types given to the true spans.\n"
        "- **Support** is the macro F1 of whether one true span supports another of its paragraph. The miner "
        "is not told their types.\n"
        "- **Component** and **relation** start from the bare text, and need exact spans. A claim's stance "
        "does not count as a relation.\n\n"
        "On 80 essays the 95% interval is about 1 point either way for identification, 3 for classification "
        "and components, and 5 for relations.",
        {
            "aaec-validation": "Validation: the defaults of `aes miner train`",
            "aaec-validation-roberta": "Validation: 9 frozen layers of roberta-base",
            "aaec-test": "Test: the defaults",
            "aaec-test-roberta": "Test: roberta-base",
        },
        CLAUSE_COLUMNS,
        [
            {
                "miner": "Nguyen and Litman (2018), as published",
                **dict(zip(CLAUSE_COLUMNS, ("87", "82", "73", "42", "38"), strict=True)),
                "run": "",
            }
        ],
    ),
]
