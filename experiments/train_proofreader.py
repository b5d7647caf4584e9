"""Train each language's proofreader on the `train` splits, and write it into the language's tables.

The teacher's states and each finished network are kept in `--cache`, so a run that was cut off carries on.
"""

import random
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import corpora
import numpy as np
import torch
from proofreading.errors import RIGHT, Labelled
from proofreading.levels import with_levels
from proofreading.material import Material, chinese, english
from proofreading.network import Network, Stream, train
from proofreading.teacher import Teacher

from aes.languages import LANGUAGES, LEXICONS
from aes.languages.lexicon import tables_of
from aes.languages.preparation import prepare
from aes.languages.proofreader import FILE, Proofreader, Weights

MATERIALS = {"en": english, "zh": chinese}
STEPS = {"en": 12_000, "zh": 4_700}
ERROR_RATES = {"en": (0, 0.03, 0.06, 0.12), "zh": (0, 0.02, 0.04, 0.06)}
"""For each piece. Every sentence gets one of these at random."""
SENTENCES_A_ROUND = 20_000
_SENTENCES_AT_ONCE = 500
"""So few that their words are still in the lexicon's cache when they are encoded."""
MASK_SHARE = 0.1
"""Of the English sentences, in which a word is blanked out as in an anonymised corpus."""


def main() -> None:
    parser = corpora.parser(__doc__)
    parser.add_argument("--language", choices=MATERIALS, action="append")
    parser.add_argument("--cache", type=Path, default=Path("runs/proofreader"), metavar="DIR")
    parser.add_argument("--steps", type=int, help="fewer than the shipped networks had, for a trial")
    args = parser.parse_args()
    for language in args.language or MATERIALS:
        steps = args.steps or STEPS[language]
        trained = args.cache / f"{language}-{steps}-steps"
        if not (trained / FILE).exists():
            teacher = Teacher(language, args.cache / language)
            trained.mkdir(parents=True, exist_ok=True)
            train_network(language, MATERIALS[language](args.corpora), teacher, steps).save(trained)
        with_levels(Weights.load(trained), language, args.corpora).save(tables_of(language))


def train_network(language: str, material: Material, teacher: Teacher, steps: int) -> Weights:
    torch.manual_seed(0)
    cues = ["", *material.words, *_other_cues(language, material)]
    reader = LANGUAGES[language].proofreader(LEXICONS[language], Weights(cues, material.tables, {}))
    targets = teacher.targets(material.taught, material.traits, reader)
    rows = [
        reader.encode([sentence.text for sentence in prepare(essay.text, language).sentences])[: len(target)]
        for essay, target in zip(material.taught, targets, strict=True)
    ]
    taught = Stream(torch.tensor(np.vstack(rows)).long(), torch.tensor(np.vstack(targets)))
    print(
        f"{len(taught.rows):,} pieces to imitate, {len(material.sentences):,} sentences to corrupt",
        flush=True,
    )

    vectors = teacher.word_vectors(list(material.words.values()))
    static = np.pad(vectors, ((1, len(cues) - len(vectors) - 1), (0, 0)))
    network = Network(torch.tensor(static), material.width, taught.targets.shape[1])
    train(network, taught, lambda: _corrupted(material, reader), len(material.traits), steps)
    return Weights(cues, material.tables | network.tensors(), {})


def _other_cues(language: str, material: Material) -> list[str]:
    """The cues that are no words or characters, found by noting what a proofreader asks for."""
    asked = Counter[str]()

    class Listener(LANGUAGES[language].proofreader):  # type: ignore[misc, valid-type]
        def row(self, cue: str) -> int:
            asked[cue] += 1
            return 0

    _corrupted(material, Listener(LEXICONS[language], Weights([], material.tables, {})))
    return sorted(
        cue
        for cue, words in asked.items()
        if not cue.startswith(("word:", "character:")) and (words >= 10 or not cue.startswith("ending:"))
    )


def _corrupted(material: Material, reader: Proofreader) -> Stream:
    """A run of the sentences, with new errors."""
    corrupter, language = material.corrupter, reader.lexicon.code
    start = corrupter.random.randrange(len(material.sentences))
    sentences, rows, labels = [], [], []
    for sentence in (material.sentences * 2)[start : start + SENTENCES_A_ROUND]:
        pieces = corrupter.pieces(sentence)
        labelled = corrupter.corrupt(pieces, corrupter.random.choice(ERROR_RATES[language]))
        if language == "en" and corrupter.random.random() < MASK_SHARE:
            labelled = _with_mask(labelled, corrupter.random)
        text = corrupter.separator.join(piece for piece, _ in labelled)
        if len(reader.pieces(text)) == len(labelled):
            sentences.append(text)
            labels += [label for _, label in labelled]
        if len(sentences) == _SENTENCES_AT_ONCE:
            rows.append(reader.encode(sentences))
            sentences = []
    rows.append(reader.encode(sentences))
    return Stream(torch.tensor(np.vstack(rows)).long(), torch.tensor(labels))


def _with_mask(labelled: Labelled, chance: random.Random) -> Labelled:
    """Masks mostly hide names and numbers, but also any other word that had a capital."""
    odds: Sequence[float] = [0.1 + 3 * word.istitle() + (len(word) > 4) for word, _ in labelled]
    [position] = chance.choices(range(len(labelled)), odds)
    return [*labelled[:position], ("@CAPS1", RIGHT), *labelled[position + 1 :]]


if __name__ == "__main__":
    main()
