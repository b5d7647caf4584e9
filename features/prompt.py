"""How the essay answers its prompt or title. Without one these are all 0, and `prompt_given` says so."""

from aes.features.catalogue import names
from aes.features.view import EssayView
from aes.languages.passage import Passage, runs
from aes.stats.summaries import mean

_COPIED_RUN = 4


def features(essay: EssayView) -> dict[str, float]:
    task = Passage.of_task(essay.task, essay.document.language, essay.document.tables)
    if not task.topic:
        return dict.fromkeys(names(["prompt"]), 0.0)
    on_topic = [not stems.isdisjoint(task.topic) for stems in essay.stems]
    wording = {run for units in task.units for run in runs(units, _COPIED_RUN)}
    asked = essay.embed([" ".join(task.sentences)])[0]
    return {
        "prompt_given": 1,
        "prompt_words_used": essay.coverage_of(task),
        "prompt_sentence_share": mean(on_topic),
        "prompt_paragraph_share": mean(any(on_topic[n] for n in numbers) for numbers in essay.paragraphs),
        "prompt_closeness": float(essay.meaning(range(len(essay.sentences))) @ asked),
        "prompt_copied_share": mean(
            run in wording for units in essay.units for run in runs(units, _COPIED_RUN)
        ),
    }
