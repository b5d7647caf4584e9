"""What an ablation found, and its page."""

from collections.abc import Iterator
from dataclasses import dataclass

import pandas as pd

from aes.evaluation.feature_sets import ALL, ARGUMENTATION, BASELINE, LENGTH, alone, without
from aes.evaluation.wording import Voice, listed, sentences
from aes.features.catalogue import ARGUMENT_GROUPS, CATALOGUE, KNOWN_GROUPS, names
from aes.languages.wording import Message
from aes.pages import Block, Figure, Page, Section, Table, Terms, drawing, p_statement

_MAIN_SETS = {LENGTH: "length", BASELINE: "baseline", ARGUMENTATION: "argumentation", ALL: "all"}
_EXAMPLE_FEATURES = 3
_MOST_SETS_ACROSS = 5


@dataclass(frozen=True, eq=False)
class Ablation:
    """Graders on different sets of feature groups, compared on the same essays."""

    method: str
    source: str
    """What the page calls the input."""
    column: str
    """Of the people's marks."""
    language: str
    """Of the essays."""
    groups: list[str]
    """Those that the standard sets were made from. There are none for sets of your own."""
    table: pd.DataFrame
    """A row for each feature set; docs/metrics.md defines the columns."""
    by_prompt: pd.DataFrame
    predictions: pd.DataFrame
    """`id`, `prompt`, `fold`, `people`, and each set's marks."""
    left_out: pd.DataFrame
    """The `id` and `reason` of each essay that was not used."""
    notes: list[str]

    def page(self, language: str | None = None) -> Page:
        """The page, by default in the essays' language. Its `write` saves it with its tables and figures."""
        return _PageMaker(self, Voice("ablation", language or self.language)).page()


def without_self_comparisons(table: pd.DataFrame) -> pd.DataFrame:
    """With empty cells, not "undefined", where a set is compared with none."""
    shown = table.drop(columns="groups", errors="ignore")
    columns = ["difference", "difference_low", "difference_high", "p", "p_holm"]
    shown[columns] = shown[columns].astype(object)
    shown.loc[shown["against"] == "", columns] = ""
    return shown


def group_name(group: str) -> str:
    """A group of the catalogue by its plain name, and a researcher's own by the one that it was given."""
    return Message(f"features.groups.{group}") if group in KNOWN_GROUPS else group


def finding(table: pd.DataFrame, groups: list[str], essays: int) -> str:
    """Which groups matter, and what the argument features add."""
    if table["qwk"].isna().all():
        return Message("studies.undefined")
    rows = table.set_index("features")
    sure = rows["difference"][rows["significance"] != ""]

    def quoted(chosen: list[str]) -> str:
        return listed((_said("quoted", name=name) for name in chosen), most=len(chosen))

    def which(key: str, chosen: list[str]) -> list[str]:
        return [_said(key, names=quoted(chosen))] if chosen else []

    if not groups:
        differing = which("better", list(sure.index[sure > 0])) + which("worse", list(sure.index[sure < 0]))
        return sentences([_said("own_sets" if differing else "own_sets_alike", essays=essays), *differing])

    by_loss = sorted(groups, key=lambda group: rows["difference"][without(group)])
    needed = [group_name(group) for group in by_loss if sure.get(without(group), 0) < 0]
    by_strength = sorted(groups, key=lambda group: -rows["qwk"][alone(group)])
    strongest = [_said("with_qwk", name=group_name(g), qwk=rows["qwk"][alone(g)]) for g in by_strength[:3]]
    parts = [_said("needed" if needed else "none_needed", essays=essays, names=quoted(needed))]
    parts += which("harmful", [group_name(group) for group in by_loss if sure.get(without(group), 0) > 0])
    parts.append(_said("strongest", names=listed(strongest)))
    if BASELINE in rows.index and not set(groups).isdisjoint(ARGUMENT_GROUPS):
        row = rows.loc[ALL]
        key = "arguments_idle" if ALL not in sure else "arguments_help" if sure[ALL] > 0 else "arguments_harm"
        figures = {name: row[name] for name in ("qwk", "difference", "difference_low", "difference_high")}
        change = _said("change", before=rows["qwk"][BASELINE], p=p_statement(rows["p_holm"][ALL]), **figures)
        parts.append(_said(key, change=change))
    return sentences(parts)


def _said(key: str, **values: object) -> str:
    return Message(f"ablation.finding.{key}", **values)


@dataclass(frozen=True)
class _PageMaker:
    found: Ablation
    say: Voice

    def page(self) -> Page:
        found, say = self.found, self.say
        files = [
            Table("ablation", without_self_comparisons(found.table), say("files.ablation"), most_rows=0),
            Table("feature_sets", found.table[["features", "groups"]], say("files.sets"), most_rows=0),
            Table("predictions", found.predictions, say("files.predictions"), most_rows=0),
        ]
        return Page(
            say("title"),
            [*self._sections(), say.method(found.method, found.notes, found.left_out, *files)],
            say.translated(finding(found.table, found.groups, len(found.predictions))),
            say.language,
            kind="ablate",
            source=say.source(found.source, found.column, len(found.predictions), len(found.left_out)),
        )

    def _sections(self) -> Iterator[Section]:
        groups, say = self.found.groups, self.say
        terms = say.terms("qwk", "interval", "p")
        if groups:
            main = {name: say(f"sets.{key}") for name, key in _MAIN_SETS.items()}
            plain = {group: say.translated(group_name(group)) for group in groups}
            left_out, only = ({named(group): plain[group] for group in groups} for named in (without, alone))
            yield self._section("main", self._rows(main, main), terms)
            yield self._section("without", self._rows(left_out, main).sort_values("difference"))
            yield self._section("alone", self._rows(only, main).sort_values("qwk", ascending=False))
        else:
            main = {name: name for name in self.found.table["features"]}
            yield self._section("own_sets", self._rows(main, main), terms)
        if len(self.found.by_prompt.columns) > 2:
            yield Section(say("by_prompt.title"), [self._by_prompt(main)])
        used = dict.fromkeys(" ".join(self.found.table["groups"]).split())
        if known := [group for group in KNOWN_GROUPS if group in used]:
            meanings = {say.translated(group_name(group)): self._meaning(group) for group in known}
            yield Section(say("groups.title"), [Terms(meanings)])

    def _rows(self, chosen: dict[str, str], others: dict[str, str]) -> pd.DataFrame:
        """The rows of the chosen sets, with the names that the page gives them and those compared with."""
        rows = self.found.table[self.found.table["features"].isin(chosen)]
        return rows.assign(name=rows["features"].map(chosen), other=rows["against"].map(others).fillna(""))

    def _section(self, key: str, rows: pd.DataFrame, *more: Block) -> Section:
        say, several = self.say, key in ("main", "own_sets")
        shown = without_self_comparisons(rows).assign(
            verdict=[self._verdict(row) for row in rows.to_dict("records")]
        )
        table = say.table(
            key,
            shown,
            say(f"{key}.table"),
            shown=["name", "verdict", *["other"] * several, "difference", "qwk", "p_holm"],
            headings={"name": say(f"{key}.heading")},
            formats={"difference": "{:+z.3f}".format},
            alerts=list(rows["significance"] != ""),
        )
        return Section(say(f"{key}.title"), [say(f"{key}.text"), self._plot(key, rows), table, *more])

    def _verdict(self, row: dict) -> str:
        if not row["against"] or pd.isna(row["difference"]):
            return ""
        key = "chance" if not row["significance"] else "better" if row["difference"] > 0 else "worse"
        return self.say(f"verdicts.{key}")

    def _plot(self, key: str, rows: pd.DataFrame) -> Figure:
        column = "difference" if key == "without" else "qwk"
        with drawing(self.say(f"{key}.figure"), 4.8, 0.19 * len(rows) + 0.7, key) as (figure, canvas):
            axes, places = canvas.subplots(), range(len(rows))
            if column == "difference":
                axes.axvline(0, color="grey", linewidth=0.8)
            fills = ["C0" if stars else "white" for stars in rows["significance"]]
            axes.hlines(places, rows[f"{column}_low"], rows[f"{column}_high"])
            axes.scatter(rows[column], places, c=fills, edgecolors="C0", zorder=3)
            axes.set_yticks(places, rows["name"])
            axes.locator_params("x", nbins=5)
            axes.set(ylim=(len(rows) - 0.5, -0.5), xlabel=self.say(f"axes.{column}"))
        return figure

    def _by_prompt(self, main: dict[str, str]) -> Table:
        """The page turns it, since a few sets fit across where many prompts would not."""
        frame = self.found.by_prompt.set_index("features").T.rename_axis(index="prompt", columns=None)
        shown = [name for name in main if name in frame][:_MOST_SETS_ACROSS]
        return self.say.table(
            "by_prompt",
            frame.reset_index(),
            self.say("by_prompt.table"),
            shown=["prompt", *shown],
            headings=main,
        )

    def _meaning(self, group: str) -> str:
        features = [CATALOGUE[name] for name in names([group]) if not CATALOGUE[name].retired]
        step = max(len(features) // _EXAMPLE_FEATURES, 1)
        examples = [feature.describe(self.say.language) for feature in features[::step][:_EXAMPLE_FEATURES]]
        key = "groups.argument" if group in ARGUMENT_GROUPS else "groups.baseline"
        return self.say(key, count=len(features), examples=self.say("groups.separator").join(examples))
