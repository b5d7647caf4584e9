"""An evaluation as a page."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
import pandas as pd

from aes.evaluation.agreement import RULES
from aes.evaluation.checks import checks, headline, overall
from aes.evaluation.disagreements import essay_pages
from aes.evaluation.fairness import GREATEST_DIFFERENCE, NOT_GIVEN
from aes.evaluation.findings import Findings
from aes.evaluation.gaming import LIMITS
from aes.evaluation.verdicts import MET, NOT_CHECKED, NOT_MET
from aes.evaluation.wording import Voice, listed
from aes.languages.wording import Message
from aes.pages import Block, Figure, Page, Section, Table, Verdict, Verdicts, drawing

_STATES: dict[str, Literal["good", "bad", "open"]] = {MET: "good", NOT_MET: "bad", NOT_CHECKED: "open"}
_FAILURES_FIRST = {NOT_MET: 0, MET: 1, NOT_CHECKED: 2}
_SHARES = (
    *("exact", "adjacent", "people_exact", "people_adjacent", "coverage", "share"),
    *("mark_rose", "mark_fell", "flagged"),
)
_SIGNED = ("smd", "relative_smd", "bias", "moved")
_WIDEST_MATRIX = 14
"""More marks than this do not fit across a printed page."""


@dataclass(frozen=True, eq=False)
class Evaluation(Findings):
    """A grader's agreement with people, and whether it passes the checks."""

    @property
    def checks(self) -> pd.DataFrame:
        """The `name`, `verdict` and `reason` of each check."""
        return pd.DataFrame(checks(self))

    @property
    def verdict(self) -> str:
        """It is "met" if every check is, "NOT met" if any is not, and otherwise "not checked"."""
        return overall(self.checks["verdict"])

    def page(self, language: str | None = None) -> Page:
        """The page, by default in the essays' language. Its `write` saves it with its tables and figures."""
        return _PageMaker(self, Voice("evaluation", language or self.language)).page()


@dataclass(frozen=True)
class _PageMaker:
    found: Findings
    say: Voice

    def page(self) -> Page:
        found, say, made = self.found, self.say, checks(self.found)
        furthest = _with_written_marks(found.disagreements)
        links, essay_files = essay_pages(found.explained, list(furthest["people"]), say.language)
        parts = {
            "agreement": self._agreement(),
            "acceptance": self._acceptance(),
            "fairness": self._fairness(),
            "marks": self._marks(),
            "disagreements": self._disagreements(furthest, links),
            "length": self._length(),
            "gaming": self._gaming(),
            "uncertainty": self._uncertainty(),
        }
        sections = [Section(say(f"{name}.title"), list(blocks)) for name, blocks in parts.items()]
        scores = Table("predictions", _with_written_marks(found.predictions), say("predictions"), most_rows=0)
        verdicts = [
            Verdict(
                _STATES[check.verdict],
                *map(say.translated, (_outcome(check.verdict), check.subject, check.reason)),
            )
            for check in made
        ]
        return Page(
            say("title"),
            [*sections, say.method(found.method, found.notes, found.left_out, scores)],
            say.translated(headline(found, made)),
            say.language,
            kind="evaluate",
            attachments=essay_files | {"checks.csv": pd.DataFrame(made)},
            source=say.source(found.source, found.column, len(found.predictions), len(found.left_out)),
            verdicts=Verdicts(verdicts),
        )

    def _table(self, name: str, frame: pd.DataFrame, columns: str, **options: Any) -> Table:
        """Of `columns`, the page leaves out empty notes, and a prompt or scale that never differs."""
        idle = [column for column in ("prompt", "scale") if self.found.predictions[column].nunique() == 1]
        idle += ["note"] * ("note" in frame and not frame["note"].any())
        formats = dict.fromkeys(_SHARES, "{:.0%}".format) | dict.fromkeys(_SIGNED, "{:+z.2f}".format)
        formats |= {"verdict": _outcome} | options.pop("formats", {})
        return self.say.table(
            name,
            frame,
            self.say(f"tables.{name}"),
            shown=[column for column in columns.split() if column not in idle],
            formats=formats,
            alerts=list(frame["verdict"] == NOT_MET) if "verdict" in frame else (),
            **options,
        )

    def _agreement(self) -> Iterator[Block]:
        yield self._table("agreement", self.found.agreement, "prompt essays qwk exact adjacent smd r note")
        yield self.say.terms("qwk", "exact", "smd", "r", "interval")
        if self.found.raters is not None:
            columns = "prompt essays people_qwk grader_qwk degradation people_exact prmse"
            yield self._table("raters", self.found.raters, columns)
            yield self.say.terms("prmse")

    def _acceptance(self) -> Iterator[Block]:
        rules = {rule: Message(f"evaluation.acceptance.rules.{name}") for name, (rule, _, _) in RULES.items()}
        ordered = self.found.acceptance.sort_values(
            "verdict", key=lambda column: column.map(_FAILURES_FIRST), kind="stable"
        )
        checked = int((ordered["verdict"] != NOT_CHECKED).sum())
        columns = "verdict prompt rule value certain"
        yield self._table("acceptance", ordered, columns, formats={"rule": rules.get}, most_rows=checked)

    def _fairness(self) -> Iterator[Block]:
        groups = self.found.fairness
        if groups is None or groups.empty:
            yield self.say("checks.fairness.missing") if groups is None else self.say.shared("undefined")
            return
        yield self.say("fairness.text", limit=GREATEST_DIFFERENCE)
        formats = {"group": lambda group: self.say("fairness.not_given") if group == NOT_GIVEN else group}
        yield self._table(
            "fairness", groups, "verdict column group smd essays relative_smd qwk note", formats=formats
        )
        yield self.say.terms("relative_smd")

    def _marks(self) -> Iterator[Block]:
        yield self.say("marks.text")
        columns = "scale mark essays given_by_grader exact adjacent bias"
        yield self._table("by_mark", self.found.by_mark, columns, formats={"scale": lambda own: own.in_words})
        matrices, scales = self.found.confusion, self.found.predictions["scale"].unique()
        for number, (matrix, scale) in enumerate(zip(matrices, scales, strict=True), 1):
            yield Table(
                "confusion" if len(matrices) == 1 else f"confusion_{number}",
                matrix.rename_axis(index="people \\ grader", columns=None).reset_index(),
                self.say("tables.confusion", scale=scale.in_words),
                {"people \\ grader": self.say("marks.corner")},
                most_rows=len(matrix) if len(matrix) <= _WIDEST_MATRIX else 0,
            )

    def _disagreements(self, furthest: pd.DataFrame, links: list[str]) -> Iterator[Block]:
        if furthest.empty:
            yield self.say("disagreements.none")
            return
        yield self.say("disagreements.text" if links else "disagreements.no_pages")

        def flags(codes: str) -> str:
            return listed(Message(f"flags.{code}") for code in codes.split())

        columns = "id people grader words prompt" + " flags" * bool(furthest["flags"].ne("").any())
        yield self._table("disagreements", furthest, columns, links=links, formats={"flags": flags})

    def _length(self) -> Iterator[Block]:
        if self.found.length is None:
            yield self.say("checks.length.missing")
            return
        yield self.say("length.text")
        columns = "prompt qwk length_qwk gain r_at_equal_length r_people_length r_grader_length"
        yield self._table(
            "length", self.found.length, columns, headings={"qwk": self.say("headings.grader_qwk")}
        )
        yield self.say.terms("equal_length")

    def _gaming(self) -> Iterator[Block]:
        changes = self.found.gaming
        if changes is None:
            yield self.say("checks.gaming.missing")
            return
        yield self.say("gaming.text", essays=changes["essays"].max())

        def name(change: str) -> str:
            return self.say(f"gaming.changes.{change}")

        def limit(change: str) -> str:
            least, greatest = LIMITS[change]
            return self.say("gaming.at_most" if np.isinf(least) else "gaming.either_way", limit=greatest)

        shown = changes.assign(limit=changes["change"].map(limit))
        columns = "verdict change moved limit mark_rose mark_fell flagged"
        yield self._table("gaming", shown, columns, formats={"change": name})
        if untried := [name(change) for change in LIMITS if change not in set(changes["change"])]:
            yield self.say("gaming.untried", names=listed(untried))

    def _uncertainty(self) -> Iterator[Block]:
        yield self.say("uncertainty.text")
        yield self._table(
            "coverage",
            self.found.coverage,
            "prompt essays coverage width",
            formats={"width": "{:.1f}".format},
        )
        yield self._curve(self.found.handing_over)
        yield self._table("handing_over", self.found.handing_over, "share qwk qwk_at_random qwk_of_rest")

    def _curve(self, handed: pd.DataFrame) -> Figure:
        with drawing(self.say("uncertainty.figure"), 4.5, 2.8, "handing_over") as (figure, canvas):
            axes, percent = canvas.subplots(), 100 * handed["share"]
            axes.plot(percent, handed["qwk"], "o-", label=self.say("uncertainty.least_certain"))
            axes.plot(
                percent, handed["qwk_at_random"], "--", color="grey", label=self.say("uncertainty.random")
            )
            axes.set(xlabel=self.say("uncertainty.axis"), ylabel="QWK")
            axes.legend()
        return figure


def _outcome(verdict: str) -> str:
    return Message(f"evaluation.outcomes.{_STATES[verdict]}")


def _with_written_marks(predictions: pd.DataFrame) -> pd.DataFrame:
    """With marks as people write them."""
    scales = predictions["scale"]
    marks = {
        name: [
            "" if pd.isna(number) else scale.format(number)
            for scale, number in zip(scales, predictions[name], strict=True)
        ]
        for name in ("people", "grader", "likely_low", "likely_high", "length_only")
    }
    return predictions.assign(scale=scales.map(str), **marks)
