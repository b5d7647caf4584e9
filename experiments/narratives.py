"""Train the model that tells narratives from arguments.

The narratives are model-written in English, and model-labelled essays of CEDCC in Chinese. The level of proof
is set on the corpus whose `train` arguments reach it most often, each judged by a model that did not see it.
"""

import gzip
import json
import random
from collections import Counter
from collections.abc import Sequence
from itertools import chain
from pathlib import Path

import corpora
import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedGroupKFold, cross_val_predict

from aes import Essay
from aes.features.genre import GENRE_FILE, genre_inputs
from aes.languages.lexicon import tables_of
from aes.languages.passage import Passage
from aes.languages.preparation import prepare

LABELS = Path(__file__).with_name("labels")
MOST_ESSAYS = 2500
"""Of each corpus."""
FALSE_ALARMS = 0.008
"""The share of any corpus's arguments that may be taken for narratives."""
COMMONEST = 300
STRENGTHS = {"tokens": 30, "sentences": 3}
"""By what is counted. A Chinese sentence chains many clauses, so there it is tokens."""
# Words count in groups. Single English words would teach the model the style of the narratives' one writer.
ENGLISH_CUES = (
    "VBD was were had did got didn't wasn't weren't couldn't",
    "VBZ is are has does do don't doesn't isn't aren't it's",
    "should shouldn't must",
    "can can't will won't may might",
    "i me my myself i'm we us our",
    "my",
    "she her he him his",
    "you your yourself you're",
    "they them their people students",
    "NNS",
    "reason reasons example conclusion evidence opinion agree disagree argue claim fact",
    "author article text passage paragraph states",
    "many more most also",
    "then when after finally until while day night morning",
    "up down out off over back",
    "agree disagree opinion statement",
    "believe think",
    "students student",
    "benefit benefits beneficial advantage advantages allow allowed require required policy option idea "
    "decision choose",
    "however therefore furthermore moreover although instead",
    "better easier worse",
    "would could",
    "help helps learn",
    "i i'm i've",
    "example instance",
)
CHINESE_CUES = (
    "了",
    "着 地",
    "我",
    "她 他 它",
    "我们 人 人们 自己",
    "是 就是 不是",
    "要 应 应该 必须 需要 不能 不要 才能 只有 只要",
    "会 能 能够 可以",
    "如果 若 因为 所以 因此 无论 可见",
    "认为 比如 例如 首先 其次 总之 重要",
    "那 那天 那时 一天 今天 时 时候 后 突然 忽然 终于 刚",
    "起来 过来 下来 出来 到 去 走 看 看着 看见",
    "妈妈 爸爸 奶奶 爷爷 外婆 母亲 父亲 老师 同学",
)
FRAMED = 6
"""So many versions of each English narrative stand between general remarks, as school narratives often do."""


def cedcc_of_genre(folder: Path, genre: str, split: str | None) -> list[Essay]:
    """The essays of CEDCC that are labelled "narrative", or "argument"."""
    ids = set(json.loads((LABELS / "genres-zh.json").read_text(encoding="utf-8"))[genre])
    return [essay for essay in corpora.cedcc(folder, split) if essay.id in ids]


def written_narratives() -> list[list[Passage]]:
    """Each model-written narrative, in versions with more or less reflection around it."""
    stories, reflections = (
        (LABELS / f"{name}-en.txt").read_text(encoding="utf-8").splitlines()
        for name in ("narratives", "reflections")
    )
    chance = random.Random(0)
    texts = [[[story, *chance.sample(reflections, n // 2)] for n in range(FRAMED)] for story in stories]
    return [[Passage(prepare(" ".join(parts), "en")) for parts in versions] for versions in texts]


def passages(essays: Sequence[Essay]) -> list[Passage]:
    chosen = random.Random(0).sample(essays, min(len(essays), MOST_ESSAYS))
    return [Passage(prepare(essay.text, str(essay.language))) for essay in chosen]


def written_arguments() -> list[Essay]:
    """Model-written Chinese arguments. Many are as plain as a young writer's, as few in the corpora are."""
    with gzip.open(LABELS / "zh-written.jsonl.gz", "rt", encoding="utf-8") as lines:
        return [Essay(record["id"], record["text"], "zh") for record in map(json.loads, lines)]


def commonest_words(essays: Sequence[Passage]) -> list[str]:
    """The words and kinds of token that most essays use."""
    uses = Counter(
        name
        for essay in essays
        for name in sorted({name for tokens in essay.tokens for t in tokens for name in (t.text, t.kind)})
    )
    return [name for name, _ in uses.most_common(COMMONEST)]


def train(
    narratives: list[list[Passage]],
    corpora_of_arguments: list[list[Passage]],
    cues: Sequence[str],
    counted: str,
) -> dict[str, object]:
    """The model, with the level of proof taken off its bias. Each narrative is a list of its versions."""
    arguments = list(chain.from_iterable(corpora_of_arguments))
    texts = [*narratives, *([argument] for argument in arguments)]
    design = np.array([genre_inputs(version, cues, counted) for versions in texts for version in versions])
    groups = np.repeat(np.arange(len(texts)), [len(versions) for versions in texts])
    is_narrative = groups < len(narratives)
    model = LogisticRegression(C=STRENGTHS[counted], class_weight="balanced", solver="newton-cholesky")
    folds = StratifiedGroupKFold(10, shuffle=True, random_state=0)
    unseen = cross_val_predict(
        model, design, is_narrative, groups=groups, cv=folds, method="decision_function"
    )
    by_corpus = np.split(unseen[~is_narrative], np.cumsum([len(own) for own in corpora_of_arguments[:-1]]))
    level = max(np.quantile(proofs, 1 - FALSE_ALARMS) for proofs in by_corpus)
    print(f"Level {level:.1f}, reached by {np.mean(unseen[is_narrative] > level):.0%} of unseen narratives")
    model.fit(design, is_narrative)
    bias, weights = float(model.intercept_[0] - level), model.coef_[0]
    return {
        "counted": counted,
        "bias": round(bias, 3),
        "cues": list(cues),
        "weights": weights.round(3).tolist(),
    }


def main() -> None:
    folder = corpora.parser(__doc__).parse_args().corpora
    english = [passages(load(folder, "train")) for load in (corpora.persuade, corpora.ellipse)]
    stories = passages(cedcc_of_genre(folder, "narrative", "train"))
    real = corpora.chinese(folder, "train") + cedcc_of_genre(folder, "argument", "train")
    chinese = passages(real + written_arguments())
    models = {
        "en": train(written_narratives(), english, ENGLISH_CUES, "sentences"),
        "zh": train(
            [[story] for story in stories],
            [chinese],
            [*CHINESE_CUES, *commonest_words(stories + chinese)],
            "tokens",
        ),
    }
    for language, model in models.items():
        text = json.dumps(model, ensure_ascii=False) + "\n"
        (tables_of(language) / GENRE_FILE).write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main()
