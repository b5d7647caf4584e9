"""What can be settled about an essay without analysing it: a refusal, or its place in the cache."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

from aes.core.analysis import Analysis
from aes.core.errors import AesError
from aes.core.essay import Essay
from aes.features.catalogue import GROUPS, KNOWN_GROUPS, names
from aes.files.limits import check_length
from aes.languages import LANGUAGES, detect_language, language_name
from aes.languages.wording import Message, message_of
from aes.mining.miner import Miner
from aes.pipeline.cache import Cache, key_of
from aes.pipeline.fingerprint import code_fingerprint, deep_fingerprint
from aes.pipeline.steps import BLANK, Job, Recipe
from aes.pipeline.word_tables import WordTables


@dataclass(frozen=True)
class AnalysisSettings:
    miner: Miner
    keep_letter_close: bool = field(default=False, kw_only=True)
    """Whether the sign-off of a letter counts as part of the essay, as it did for graders of format 1."""
    groups: tuple[str, ...] | None
    """The feature groups. None asks for the argument alone."""
    adapt: Callable[[Essay], Essay] | None = None
    """Drops or refuses given labels that the grader did not learn from."""
    tables: WordTables | None = None
    """By default those that ship."""


SettingsFor = Callable[[str], AnalysisSettings]
"""The settings for a language. It is asked only about those that occur."""


def job_for(essay: Essay, settings_for: SettingsFor, device: str, store: Cache) -> Job | Analysis:
    """The job that analyses the essay, or the reason why there is none."""
    if essay.problem:
        return Analysis("unreadable", essay.problem)
    try:
        check_length(len(essay.text))
    except AesError as error:
        return Analysis("unreadable", message_of(error))
    if not any(map(str.isalnum, essay.text)):
        return Analysis("blank", BLANK)
    language = essay.language or detect_language(essay.text)
    if language is None or language not in LANGUAGES:
        codes = ", ".join(sorted(LANGUAGES))
        return Analysis("unsupported_language", Message("running.no_known_language", codes=codes))
    settings = settings_for(language)
    if settings.miner.language != language:
        found, known = language_name(language), language_name(settings.miner.language)
        return Analysis(
            "unsupported_language", Message("running.other_language", found=found, known=known), language
        )
    if settings.adapt and (essay := settings.adapt(essay)).problem:
        return Analysis("unreadable", essay.problem, language)
    miner, tables = settings.miner, settings.tables or WordTables.shipped(language)
    recipe = Recipe(language, miner.folder.absolute(), miner.fingerprint, tables, device, settings.groups)
    # Names, marks and demographics stay here.
    bare = Essay(
        "", essay.text, language, essay.title, essay.prompt, argument=essay.argument, restored=essay.restored
    )
    return Job(bare, recipe, store, settings.keep_letter_close)


def recall(job: Job, store: Cache) -> Analysis | None:
    """The job's result if it is in the cache, perhaps as part of one with every group."""
    groups = job.recipe.groups
    if record := store.get("cached-features", _key(job, groups)):
        return Analysis.from_record(record)
    if groups is None or not job.needs_miner:
        return None
    if not (record := store.get("cached-features", _key(job, KNOWN_GROUPS if job.reads_deeply else GROUPS))):
        return None
    whole, wanted = Analysis.from_record(record), set(names(groups))
    part = replace(whole, features={name: value for name, value in whole.features.items() if name in wanted})
    if "language" not in groups:
        part = replace(part, slips=())
    return part if "content" in groups else replace(part, ngrams=whole.ngrams[:0], vector=whole.vector[:0])


def remember(job: Job, analysis: Analysis, store: Cache) -> None:
    if analysis.ok:  # A refusal is quick to find again, and its stored reason could not be translated.
        store.put("cached-features", _key(job, job.recipe.groups), analysis.to_record())


def _key(job: Job, groups: tuple[str, ...] | None) -> str:
    essay, recipe = job.essay, job.recipe
    given = essay.argument and essay.argument.to_json()
    method = [code_fingerprint(), recipe.fingerprint, recipe.tables.fingerprint, recipe.device, groups]
    read = (essay.language, essay.text, essay.prompt, essay.title, given, essay.restored)
    if job.reads_deeply:
        method.append(deep_fingerprint(recipe.language))
    return key_of(method, *read, job.keep_letter_close)
