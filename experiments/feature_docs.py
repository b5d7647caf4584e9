"""Write the tables of docs/features.md from the catalogue."""

from pathlib import Path

from aes.features.catalogue import CATALOGUE, KNOWN_GROUPS, group_name, names

PAGE = Path(__file__).parents[1] / "docs" / "features.md"
MARK = "<!-- The rest is written by experiments/feature_docs.py from features/catalogue.toml. -->\n"
SIGNS = {1: "+", 0: "", -1: "−"}


def page() -> str:
    lines = []
    for group in KNOWN_GROUPS:
        lines += [
            "",
            f"### `{group}`: {group_name(group, 'en')} ({group_name(group, 'zh')})",
            "",
            "| Feature | Direction | English | 中文 |",
            "|---|---|---|---|",
        ]
        lines += [
            f"| `{name}` | {SIGNS[CATALOGUE[name].direction]} | "
            f"{' | '.join(map(CATALOGUE[name].describe, ('en', 'zh')))} |"
            for name in names([group])
        ]
    return PAGE.read_text(encoding="utf-8").partition(MARK)[0] + MARK + "\n".join(lines) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
