"""Score `test` essays on a GPU and on the processor, and count the grades that agree. Needs a GPU."""

from pathlib import Path

import corpora
import pandas as pd

import aes
from aes.pages import markdown

REPORT = Path(__file__).parents[1] / "reports" / "gpu.md"
MOST_ESSAYS = 500


def essays(folder: Path) -> dict[str, list[aes.Essay]]:
    english = corpora.persuade(folder, "test")
    return {
        "English": english[:: len(english) // MOST_ESSAYS][:MOST_ESSAYS],
        "Chinese": corpora.chinese(folder, "test"),
    }


def report(scores: dict[str, tuple[pd.DataFrame, pd.DataFrame]], card: str) -> None:
    rows = [
        {
            "language": name,
            "essays": len(cpu),
            "same grade": int((cpu["score"].astype(str) == gpu["score"].astype(str)).sum()),
            "largest difference in raw score": (
                cpu["raw_score"].astype(float) - gpu["raw_score"].astype(float)
            )
            .abs()
            .max(),
        }
        for name, (cpu, gpu) in scores.items()
    ]
    REPORT.write_text(
        "# Scoring on a GPU\n\nMade by `experiments/gpu_agreement.py`: the built-in graders on `test`\n"
        f"essays, on the processor and on a GPU ({card}).\n\n{markdown(pd.DataFrame(rows))}",
        "utf-8",
    )


if __name__ == "__main__":
    import torch

    chosen = essays(corpora.parser(__doc__).parse_args().corpora)
    both = {name: (aes.score(part), aes.score(part, device="cuda")) for name, part in chosen.items()}
    report(both, torch.cuda.get_device_name())
