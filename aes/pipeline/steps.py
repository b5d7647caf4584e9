"""The work on one essay. It is the same in this process, in a worker and on a cluster."""

from dataclasses import dataclass, replace
from functools import cache, lru_cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import ThreadpoolController

from aes.core.analysis import Analysis
from aes.core.argument import Argument
from aes.core.document import Document
from aes.core.errors import AesError
from aes.core.essay import Essay
from aes.features import extract, hashed_ngrams
from aes.features.catalogue import DEEP
from aes.features.language import find_slips
from aes.features.signals import measure
from aes.features.topics import topic_sketch
from aes.languages.passage import Passage
from aes.languages.preparation import prepare
from aes.languages.wording import Message
from aes.mining.deep import DeepReader
from aes.mining.mined import Mined, with_heading
from aes.mining.miner import Miner
from aes.pipeline.cache import Cache, key_of
from aes.pipeline.fingerprint import deep_fingerprint, mining_fingerprint
from aes.pipeline.word_tables import WordTables
from aes.screening.setting_aside import screen
from aes.stats.near_copies import signature

BLANK = Message("running.blank")
_FROM_THE_ENCODER = {"content", "development", "quality"}
"""The groups that need the miner even for an essay that came with its argument."""


@dataclass(frozen=True)
class Recipe:
    """How the essays of one language are analysed."""

    language: str
    miner: Path
    fingerprint: str
    """The miner's."""
    tables: WordTables
    device: str
    groups: tuple[str, ...] | None
    """The feature groups. None asks for the argument alone, of the whole text as it stands."""


@dataclass(frozen=True)
class Job:
    essay: Essay
    recipe: Recipe
    cache: Cache | None
    """For the miner's results."""
    keep_letter_close: bool = False

    @property
    def needs_miner(self) -> bool:
        return self.essay.argument is None or not _FROM_THE_ENCODER.isdisjoint(self.recipe.groups or ())

    @property
    def reads_deeply(self) -> bool:
        return DEEP in (self.recipe.groups or ())

    def run(self) -> Analysis:
        try:
            # Sums can differ in the last digit with the number of threads, and a score must not.
            with _thread_pools().limit(limits=1):
                return self._analyse()
        except (AesError, OSError, ImportError):
            raise  # No fault of this essay's: the others would meet it too.
        except Exception as error:
            return self.failure(f"{type(error).__name__}: {error}")

    def failure(self, cause: str) -> Analysis:
        reason = Message("running.failed", cause=cause)
        return Analysis("failed", reason, self.recipe.language)

    def _analyse(self) -> Analysis:
        essay, groups = self.essay, self.recipe.groups
        document = prepare(essay.text, self.recipe.language, _checked(self.recipe.tables))
        if not document.sentences:
            return Analysis("blank", BLANK, document.language)
        digest = key_of(*(sentence.text for sentence in document.sentences))
        analysis = Analysis(language=document.language, digest=digest)
        if groups is None:
            filler = self._miner.config.labels.filler
            argument = essay.argument or with_heading(self._mine(document).argument, document, filler)
            return replace(analysis, argument=argument)

        screened = screen(
            document,
            essay.prompt,
            title=essay.title,
            keep_letter_close=self.keep_letter_close,
            restored=essay.restored,
        )
        if screened.refusal:
            return Analysis("not_an_essay", screened.refusal, document.language)
        kept = screened.document
        argument, flow, judgement = essay.argument or Argument(), None, None
        if self.needs_miner:
            mined = self._mine(kept)
            argument = mined.rate(essay.argument) if essay.argument else mined.argument
            flow, judgement = mined.flow, mined.judgement
            if "content" in groups:
                analysis = replace(analysis, ngrams=hashed_ngrams(kept), vector=mined.vector)
        if self.reads_deeply:
            analysis = replace(analysis, deep_vector=self._deep_vector(kept))
        task, embed = essay.prompt or essay.title, self._miner.embed
        return replace(
            analysis,
            argument=argument,
            set_aside=screened.set_aside,
            slips=find_slips(kept, essay.text) if "language" in groups else (),
            features=extract(
                kept,
                argument,
                essay.text,
                task=task,
                flow=flow,
                embed=embed,
                judgement=judgement,
                groups=groups,
            ),
            signals=measure(kept, screened.words_set_aside, task=task, flow=flow),
            topic=topic_sketch(kept),
            signature=signature([word.text for word in Passage.of(kept).all_words]),
        )

    @property
    def _miner(self) -> Miner:
        return _load_miner(self.recipe.miner, self.recipe.fingerprint, self.recipe.device)

    def _mine(self, document: Document) -> Mined:
        text = self.essay.text
        read = [(s.start, s.paragraph, s.text, text[s.start : s.end]) for s in document.sentences]
        key = key_of(
            mining_fingerprint(), self.recipe.fingerprint, self.recipe.device, document.language, read
        )
        if self.cache and (record := self.cache.get("cached-arguments", key)):
            return replace(Mined(**record), argument=Argument.from_json(record["argument"]))
        mined = self._miner.mine(document, text)
        if self.cache:
            self.cache.put("cached-arguments", key, vars(mined) | {"argument": mined.argument.to_json()})
        return mined

    def _deep_vector(self, document: Document) -> NDArray[np.float32]:
        key = key_of(deep_fingerprint(document.language), [sentence.text for sentence in document.sentences])
        if self.cache and (record := self.cache.get("cached-deep-vectors", key)):
            return record["vector"]
        vector = DeepReader.shared(document.language).vector(document)
        if self.cache:
            self.cache.put("cached-deep-vectors", key, {"vector": vector})
        return vector


@cache
def _thread_pools() -> ThreadpoolController:
    return ThreadpoolController()


@lru_cache(maxsize=4)
def _checked(tables: WordTables) -> Path:
    """Their folder, in which another model may have been saved since this one was opened."""
    tables.files()
    return tables.folder


@lru_cache(maxsize=2)
def _load_miner(folder: Path, fingerprint: str, device: str) -> Miner:
    miner = Miner.load(folder, device=device, threads=1)
    if miner.fingerprint != fingerprint:
        raise AesError(Message("running.miner_changed", folder=folder))
    return miner
