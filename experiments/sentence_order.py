"""Train the model of sentence order, on training essays as written and with their sentences shuffled."""

import json
import random
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import corpora
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression
from unrelated_text import varied

from aes.core.document import Document
from aes.features.order import ORDER_FILE, order_cues
from aes.languages.lexicon import tables_of
from aes.languages.passage import Passage
from aes.languages.preparation import prepare

MOST_ESSAYS = 4000
USES = {"en": 1, "zh": 5}
FEWEST_USES = 40
UNPARAGRAPHED = 0.2
STRENGTH = 0.03


def arranged(document: Document, order: Sequence[int], flat: bool) -> Passage:
    """The sentences in this order, in paragraphs of the old sizes or in one."""
    sentences = (
        replace(document.sentences[n], paragraph=0 if flat else place.paragraph)
        for n, place in zip(order, document.sentences, strict=True)
    )
    return Passage(Document(document.language, tuple(sentences)))


def train(documents: Sequence[Document], uses_of_each: int) -> dict[str, float]:
    chance = random.Random(0)
    cues, as_written = [], []
    for whole in [*documents] * uses_of_each:
        document = varied(whole, chance)
        order, flat = list(range(len(document.sentences))), chance.random() < UNPARAGRAPHED
        for attempt in range(2 if len(order) > 3 else 0):
            cues.append(order_cues(arranged(document, order, flat)))
            as_written.append(attempt == 0)
            chance.shuffle(order)
    uses = Counter(cue for row in cues for cue in row)
    columns = DictVectorizer()
    design = columns.fit_transform({c: n for c, n in row.items() if uses[c] >= FEWEST_USES} for row in cues)
    model = LogisticRegression(C=STRENGTH, max_iter=2000).fit(design, as_written)
    weights = dict(zip(columns.feature_names_, model.coef_[0].tolist(), strict=True))
    weights["always"] += float(model.intercept_[0])
    return {cue: round(weight, 3) for cue, weight in weights.items() if abs(weight) >= 0.005}


def main() -> None:
    for language, essays in corpora.unmarked_essays(__doc__).items():
        documents = [prepare(essay.text, language) for essay in essays[:: -(-len(essays) // MOST_ESSAYS)]]
        weights = json.dumps(train(documents, USES[language]), ensure_ascii=False)
        (tables_of(language) / ORDER_FILE).write_text(weights + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
