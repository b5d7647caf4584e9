"""What an evaluation found, and its page."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import pandas as pd

from aes.evaluation.agreement import MET, NOT_CHECKED, NOT_MET
from aes.evaluation.prompts import MEAN
from aes.pages import Figure, Page, Section, Table, drawing

_HEADINGS = {
    "qwk": "QWK",
    "smd": "SMD",
    "relative_smd": "relative SMD",
    "macro_precision": "macro P",
    "macro_recall": "macro R",
    "macro_f1": "macro F1",
    "people_qwk": "people's QWK",
    "grader_qwk": "grader's QWK",
    "prmse": "PRMSE",
    "people_exact": "people exact",
    "people_adjacent": "people adjacent",
    "width": "marks in a range",
    "share": "share handed over",
    "qwk_at_random": "if chosen at random",
    "qwk_of_rest": "QWK of the rest",
}


@dataclass(frozen=True, eq=False)
class Evaluation:
    """A grader's agreement with people. docs/metrics.md defines the tables' columns."""

    method: str
    predictions: pd.DataFrame
    agreement: pd.DataFrame
    """The first row is the headline."""
    confusion: list[pd.DataFrame]
    raters: pd.DataFrame | None
    acceptance: pd.DataFrame
    coverage: pd.DataFrame
    handing_over: pd.DataFrame
    fairness: pd.DataFrame | None
    left_out: pd.DataFrame
    """The `id` and `reason` of each essay that was not used."""
    notes: list[str]

    @property
    def qwk(self) -> float:
        """The mean over the prompts."""
        return float(self.agreement["qwk"].iloc[0])

    def page(self) -> Page:
        """The page, whose `write` saves it with its tables."""
        return Page("Agreement with people", list(_sections(self)), _finding(self), kind="evaluate")


def essays_section(method: str, notes: Sequence[str], left_out: pd.DataFrame, *more: Table) -> Section:
    """How the figures were made, and from which essays."""
    reasons = Counter(left_out["reason"])
    blocks: list[str | Table] = [f"Tested: {method}.", *notes]
    blocks += [f"Left out, {count:,}: {reason}" for reason, count in reasons.most_common(10)]
    if len(left_out):
        blocks.append(Table("left_out", left_out, "Every essay that was left out:", most_rows=0))
    return Section("Method", [*blocks, *more])


def _finding(result: Evaluation) -> str:
    top = result.agreement.iloc[0]
    if pd.isna(top["qwk"]):
        return "QWK is undefined: people gave every essay on a prompt the same mark."
    rules = result.acceptance
    failed = rules[rules["verdict"] == NOT_MET]
    verdict = "The acceptance rules that could be checked are met."
    if len(failed):
        where = f" on {failed['prompt'].nunique()} of {rules['prompt'].nunique()} prompts"
        verdict = f"Not met{where * (top['prompt'] == MEAN)}: {'; '.join(failed['rule'].unique())}."
    elif (rules["verdict"] == MET).all():
        verdict = "All three acceptance rules are met."
    if not len(failed) and not rules["certain"][rules["verdict"] != NOT_CHECKED].all():
        verdict += " With this few essays, that may be luck."
    left_out = f" ({len(result.left_out):,} left out)" if len(result.left_out) else ""
    return (
        f"QWK {top['qwk']:.3f} (95%: {top['qwk_low']:.3f} to {top['qwk_high']:.3f})"
        f"{', the mean of the prompts,' * (top['prompt'] == MEAN)} on {top['essays']:,} essays"
        f"{left_out}. The grader gives the people's "
        f"mark for {top['exact']:.0%}, and is within one step for {top['adjacent']:.0%}. {verdict}"
    )


def _sections(result: Evaluation) -> Iterator[Section]:
    def table(name: str, frame: pd.DataFrame, caption: str) -> Table:
        return Table(name, frame, caption, _HEADINGS)

    scores = Table("predictions", _written(result.predictions), "Each essay's score and mark:", most_rows=0)
    yield essays_section(result.method, result.notes, result.left_out, scores)
    yield Section(
        "Agreement",
        [
            "QWK is 1 for perfect agreement and 0 for chance. SMD is the grader's mean less the people's, in "
            "standard deviations. Brackets hold 95% intervals.",
            table("agreement", result.agreement, "Each prompt is measured by itself, and then averaged."),
        ],
    )
    caption = (
        "The grader's QWK is against one rater at a time. PRMSE is the share of the true scores' variance "
        "that it explains; it is undefined where the raters differ as much as the essays do."
    )
    if result.raters is not None:
        yield Section("Between the people", [table("raters", result.raters, caption)])
    caption = (
        "A verdict is certain if the whole interval, from 50 essays or more, bears it out. The second rule "
        "needs a second rater."
    )
    yield Section("Acceptance rules", [table("acceptance", result.acceptance, caption)])
    yield Section("Confusion matrix", list(_matrices(result.confusion)))
    yield Section(
        "Uncertainty",
        [
            table("coverage", result.coverage, "How often the 80% range holds the people's mark."),
            _curve(result.handing_over),
            table("handing_over", result.handing_over, "Essays handed over take the people's mark."),
        ],
    )
    if result.fairness is not None:
        caption = (
            "A group is marked if its SMD is over 0.10. Relative SMD takes out the grader's overall level."
        )
        yield Section("Fairness", [table("fairness", result.fairness, caption)])


def _written(predictions: pd.DataFrame) -> pd.DataFrame:
    """With marks as people write them."""
    scales = predictions["scale"]
    marks = {
        name: [scale.format(number) for scale, number in zip(scales, predictions[name], strict=True)]
        for name in ("people", "grader", "likely_low", "likely_high")
    }
    return predictions.assign(scale=scales.map(str), **marks)


def _matrices(matrices: Sequence[pd.DataFrame]) -> Iterator[Table]:
    for number, matrix in enumerate(matrices, 1):
        frame = matrix.rename_axis(index="people \\ grader", columns=None).reset_index()
        name = "confusion" if len(matrices) == 1 else f"confusion_{number}"
        yield Table(name, frame, "Essays by the people's mark (down) and the grader's (across).")


def _curve(handed: pd.DataFrame) -> Figure:
    with drawing("QWK against the share of essays handed to a person.", 6, 3) as (figure, canvas):
        axes = canvas.subplots()
        axes.plot(100 * handed["share"], handed["qwk"], "o-", label="least certain first")
        axes.plot(100 * handed["share"], handed["qwk_at_random"], "--", color="grey", label="at random")
        axes.set(xlabel="Essays handed to a person (%)", ylabel="QWK")
        axes.legend()
    return figure
