"""What an ablation found, and its page."""

from dataclasses import dataclass

import pandas as pd

from aes.evaluation.evaluation_result import essays_section
from aes.features.catalogue import ARGUMENT_GROUPS
from aes.pages import Figure, Page, Section, Table, drawing

_HEADINGS = {"qwk": "QWK", "p_holm": "corrected p", "significance": "stars"}


@dataclass(frozen=True, eq=False)
class Ablation:
    """Graders on different sets of feature groups, compared on the same essays."""

    method: str
    table: pd.DataFrame
    """A row for each feature set; docs/metrics.md defines the columns."""
    by_prompt: pd.DataFrame
    predictions: pd.DataFrame
    """`id`, `prompt`, `fold`, `people`, and each set's marks."""
    left_out: pd.DataFrame
    """The `id` and `reason` of each essay that was not used."""
    notes: list[str]

    def page(self) -> Page:
        """The page, whose `write` saves it with its tables."""
        return _page(self)


def _page(result: Ablation) -> Page:
    table = result.table
    compared = table[table["against"] != ""]
    caption = (
        f"Brackets hold 95% intervals, paired for the differences. Stars are corrected for {len(compared)} "
        "comparisons by Holm's method: * p < 0.05, ** p < 0.01, *** p < 0.001."
    )
    scores = Table("predictions", result.predictions, "Each essay's marks, as numbers:", most_rows=0)
    sets = Table("feature_sets", table[["features", "groups"]], "The groups in each set:", most_rows=0)
    differences = [Table("ablation", without_self_comparisons(table), caption, _HEADINGS)]
    sections = [
        Section("Differences", [*differences, *([_plot(compared)] if len(compared) else [])]),
        essays_section(result.method, result.notes, result.left_out, sets, scores),
    ]
    if len(result.by_prompt.columns) > 2:
        sections.insert(1, Section("By prompt", [Table("by_prompt", result.by_prompt, "QWK.")]))
    return Page("What each group of features adds", sections, what_arguments_add(table), kind="ablate")


def without_self_comparisons(table: pd.DataFrame) -> pd.DataFrame:
    """With empty cells, not "undefined", where a set is compared with none."""
    shown = table.drop(columns="groups", errors="ignore")
    columns = ["difference", "difference_low", "difference_high", "p", "p_holm"]
    shown[columns] = shown[columns].astype(object)
    shown.loc[shown["against"] == "", columns] = ""
    return shown


def what_arguments_add(table: pd.DataFrame) -> str:
    rows = table[(table["features"] == "all") & (table["against"] == "baseline")]
    if rows.empty or set(rows["groups"].iloc[0].split()).isdisjoint(ARGUMENT_GROUPS):
        return "These feature sets do not compare the argument features with a baseline."
    row = rows.iloc[0]
    if pd.isna(row["difference"]):
        return "QWK is undefined: people gave every essay on a prompt the same mark."
    verdict = "add nothing that these essays can tell from chance"
    if row["significance"]:
        verdict = "improve on the baseline" if row["difference"] > 0 else "make the baseline worse"
    return (
        f"The argument features {verdict}: QWK goes from {row['qwk'] - row['difference']:.3f} to "
        f"{row['qwk']:.3f}, a difference of {row['difference']:+z.3f} (95%: {row['difference_low']:+z.3f} to "
        f"{row['difference_high']:+z.3f}; corrected p = {row['p_holm']:.2g})."
    )


def _plot(compared: pd.DataFrame) -> Figure:
    panels = dict(list(compared.groupby("against", sort=False)))
    caption = "Differences in QWK with their 95% intervals. Filled points are significant after correction."
    with drawing(caption, 7, 0.2 * len(compared) + 0.7 * len(panels)) as (figure, canvas):
        heights = [len(rows) for rows in panels.values()]
        grid = canvas.subplots(len(panels), squeeze=False, height_ratios=heights)
        for axes, (other, rows) in zip(grid[:, 0], panels.items(), strict=True):
            places = range(len(rows))
            fills = ["C0" if mark else "white" for mark in rows["significance"]]
            axes.axvline(0, color="grey", linewidth=0.8)
            axes.hlines(places, rows["difference_low"], rows["difference_high"])
            axes.scatter(rows["difference"], places, c=fills, edgecolors="C0", zorder=3)
            axes.set_yticks(places, rows["features"] + " " + rows["significance"])
            axes.set(ylim=(len(rows) - 0.5, -0.5), xlabel=f"QWK less that of {other!s}")
    return figure
