import pytest

from aes.features.genre import narrative_proof
from aes.languages.passage import Passage
from aes.languages.preparation import prepare

STORIES = {
    "en": "Last winter my brother and I built a sled out of an old door. We dragged it up the hill behind "
    "our house, and he went first. Halfway down it hit a stump and he flew into the snow. I ran down to him, "
    "afraid that he was hurt, but he was grinning. Mom made us cocoa, and we never told her about the door.",
    "zh": "那天放学，下起了大雨。我站在校门口，正着急呢，忽然看见奶奶撑着伞走了过来。她的裤腿都湿透了，"
    "却笑着对我说：“快，回家吃饭。”一路上，她把伞一直往我这边推。到了家，我看着她滴水的头发，眼泪一下子流了出来。",
}


def is_narrative(text, language):
    return narrative_proof(Passage(prepare(text, language))) > 0


@pytest.mark.parametrize("language", STORIES)
def test_a_story_is_told_from_an_argument(language, examples):
    assert is_narrative(STORIES[language], language)
    paths = sorted(examples.glob(f"essays/{language}-*.txt"))
    flagged = {path.stem for path in paths if is_narrative(path.read_text("utf-8"), language)}
    assert len(paths) == 6
    assert flagged <= {"zh-04"}  # It chats about the writer's own phone, and hardly argues.


def test_personal_writing_in_the_present_tense_is_no_argument():
    text = (
        "I am not very tidy with my things. I lose my gloves every winter and my mom has to look for them. "
        "My brother hides them sometimes and then I get mad. When I find them I am happy again."
    )
    assert is_narrative(text, "en")


@pytest.mark.parametrize("language", STORIES)
def test_an_anecdote_does_not_make_an_argument_a_story(language, examples):
    argument = (examples / f"essays/{language}-01.txt").read_text("utf-8")
    assert not is_narrative(f"{argument}\n\n{STORIES[language]}", language)
