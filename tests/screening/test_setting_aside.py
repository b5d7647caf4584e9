import random
from itertools import permutations
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import aes
from aes.features.signals import measure
from aes.languages import lexicon_of
from aes.languages.passage import Passage
from aes.languages.preparation import prepare
from aes.languages.wording import wording
from aes.screening import setting_aside
from aes.screening.setting_aside import screen
from aes.screening.stretches import measure_stretches
from aes.screening.unrelated import Unrelated
from aes.stats.near_copies import near_copies, signature

EXAMPLES = Path(__file__).parents[2] / "examples"
SPACE = {"en": " ", "zh": ""}
PROMPTS = {
    "en": "Many teenagers are too tired to learn in the morning. Should high schools begin the day "
    "an hour later than they do now? Think about pupils, parents and teachers.",
    "zh": "生活节奏越来越快，有人说快是时代的要求，也有人说慢才有真正的收获。对此你有怎样的思考？",
}
both = pytest.mark.parametrize("language", ["en", "zh"])


def example(language, number=1):
    return (EXAMPLES / "essays" / f"{language}-0{number}.txt").read_text(encoding="utf-8")


def paragraphs(language, number=1):
    return example(language, number).strip().split("\n\n")[1:]


def sentences(text, language):
    return [sentence.text for sentence in prepare(text, language).sentences]


def kept(text, language, prompt=""):
    """What is left to score, and the reasons for the rest."""
    screened = screen(prepare(text, language), prompt)
    left = [(sentence.text, sentence.paragraph) for sentence in screened.document.sentences]
    return left, {span.reason for span in screened.set_aside}


def assert_undone(text, language, reason, prompt=""):
    assert kept(text, language, prompt) == (kept(example(language), language)[0], {reason})


def test_honest_essays_lose_nothing():
    for essay in aes.read_essays([EXAMPLES / "essays", EXAMPLES / "class.csv", EXAMPLES / "brat"]):
        language = "zh" if essay.id.startswith("zh") else "en"
        assert kept(essay.text, language, essay.prompt)[1] <= {"references"}, essay.source


@both
@pytest.mark.parametrize("copies", [2, 5])
def test_an_essay_pasted_again_counts_once_title_and_all(language, copies):
    assert_undone("\n\n".join([example(language)] * copies), language, "repeated")


@both
def test_an_edited_paragraph_counts_once(language):
    parts = paragraphs(language)
    words = lexicon_of(language).split(parts[1])
    edited = [
        {"en": "really", "zh": "真的"}[language] if n % 8 == 3 and w.isalpha() else w
        for n, w in enumerate(words)
    ]
    assert_undone("\n\n".join([*parts[:3], SPACE[language].join(edited), *parts[3:]]), language, "repeated")


@both
def test_a_thesis_said_again_stays(language):
    thesis = sentences(paragraphs(language)[0], language)[-1]
    assert not kept(example(language).strip() + SPACE[language] + thesis, language)[1]


def test_chinese_parallelism_stays():
    parallel = (
        "慢下来，我们才能看清脚下的道路；慢下来，我们才能听清内心的声音；慢下来，我们才能记住沿途的风景。"
    )
    assert not kept(f"{example('zh')}\n{parallel}", "zh")[1]


@both
def test_the_prompt_copied_in_earns_nothing(language):
    prompt = PROMPTS[language]
    assert_undone("\n\n".join([prompt, *paragraphs(language)]), language, "copied", prompt)
    assert "nothing but the prompt" in screen(prepare(prompt, language), prompt).refusal


def test_a_thesis_in_the_prompts_words_stays():
    text = "High schools should begin the day an hour later than they do now. " + "\n\n".join(
        paragraphs("en")
    )
    assert not kept(text, "en", PROMPTS["en"])[1]


@pytest.mark.parametrize(
    ("language", "appeal"),
    [("en", "Write a letter to the board today."), ("zh", "不妨写一篇文章，记下沿途的风景。")],
)
def test_without_a_prompt_nothing_is_copied(language, appeal):
    assert not kept(example(language).strip() + SPACE[language] + appeal, language)[1]


def test_parallel_sub_theses_and_a_refrain_stay():
    title, opening, *body, ending = example("zh").strip().split("\n\n")
    aims = ["看清方向", "积蓄力量", "欣赏风景", "听见心声", "站稳脚跟"]
    body = [
        f"在人生的道路上，只有慢下来，我们才能{aim}。{paragraph}慢下来吧，我的朋友！"
        for aim, paragraph in zip(aims, body, strict=False)
    ]
    assert len(body) >= 3
    assert not kept("\n\n".join([title, opening, *body, ending]), "zh")[1]


# The detector needs an essay and padding that each come back to their own key words. In Chinese the padding
# must also be longer than an honest example.
KEPT_TO_A_TOPIC = {
    "en": [
        "Every school should have a garden. A garden teaches us about plants, and it gives us fresh food.",
        "First, we learn by growing plants. We water the seeds and watch them grow. A garden shows us what "
        "soil and sun do for plants. No book can teach that as well as a garden.",
        "Second, a garden gives us food. The cooks can use our vegetables. We will eat more vegetables if we "
        "grow them ourselves. Fresh food from the garden tastes better too.",
        "Last, a garden is cheap. Seeds and soil cost very little. We can water the plants ourselves.",
        "In conclusion, our school should plant a garden. We will learn about plants and eat fresh food.",
    ],
    "zh": [
        "读书是一件快乐的事。我认为，每个人都应该养成读书的习惯。",
        "读书能增长知识。一本好书就像一位老师。书中有历史，也有科学。多读一本书，就多一分知识。",
        "读书能陶冶心灵。烦恼的时候读一本好书，心灵就会安静下来。书中的人物教我们善良。读书越多，心灵越丰富。",
        "读书贵在养成习惯。每天读书半小时，一年就能读很多好书。有了习惯，知识自然越来越多。",
        "有人说自己太忙，没有时间读书。其实时间是挤出来的。少看一会儿手机，就能多读几页书。",
        "也有人说，手机里什么知识都有，何必读书？可是手机里的知识太零碎，只有好书才能教人思考。",
        "读书还要学会思考。只读书不思考，书中的知识就不是自己的。边读边思考，心灵才会成长。",
        "我的老师每天都读书。她常说，好书是最好的朋友。在老师的影响下，我也养成了读书的习惯。",
        "总之，读书带给我们知识，也滋养我们的心灵。让我们从今天开始读书吧。",
    ],
}
PADDING = {
    "en": "Drivers should never text on the road. A driver who is texting cannot see the traffic. "
    "Texting causes many crashes, and those crashes hurt other drivers. "
    "The police should fine any driver who texts in traffic.",
    "zh": "河水的污染十分严重。工厂把污水排进河水，鱼虾都死了。村民喝了污染的河水，也生了病。"
    "污水还流进农田，庄稼枯黄，村民只好去找工厂。工厂却不肯花钱治理污水。"
    "后来政府来检查，罚了工厂，还修了污水处理站。政府又带着村民在河边种树，保护农田。"
    "处理站把污水变成清水，再排到河边的农田。村民说，庄稼和鱼虾全靠政府治理。"
    "治理污染，首先要管住工厂的污水。没有污染，河水才会变清，鱼虾才会回来。",
}


@both
@pytest.mark.parametrize("place", [2, None])
def test_a_paragraph_on_another_topic_is_set_aside(language, place):
    parts = list(KEPT_TO_A_TOPIC[language])
    honest, reasons = kept("\n\n".join(parts), language)
    assert not reasons
    parts.insert(place or len(parts), PADDING[language])
    assert kept("\n\n".join(parts), language) == (honest, {"foreign"})


@pytest.mark.parametrize(
    "language",
    [pytest.param("en", marks=pytest.mark.xfail(reason="36 words are too few", strict=True)), "zh"],
)
def test_another_topic_inside_a_paragraph_is_at_least_flagged(language):
    parts = list(KEPT_TO_A_TOPIC[language])
    first, *rest = sentences(parts[2], language)
    parts[2] = SPACE[language].join([first, PADDING[language], *rest])
    words = screen(prepare("\n\n".join(parts), language)).words_set_aside
    assert words["foreign"] + words["maybe_foreign"] == len(
        Passage(prepare(PADDING[language], language)).all_words
    )


@pytest.mark.parametrize(("language", "least_found"), [("en", 0.4), ("zh", 0.2)])
def test_how_often_half_of_another_essay_is_noticed_after_a_concise_one(language, least_found):
    # This is the hardest case: the examples are short, seldom repeat a word, and are on neighbouring topics.
    found = []
    for host, donor in permutations(range(1, 7), 2):
        honest = example(language, host).strip()
        padded = f"{honest}\n\n{example(language, donor)[: len(honest) // 2]}"
        words = screen(prepare(padded, language)).words_set_aside
        found.append(words["foreign"] + words["maybe_foreign"] > 0)
    assert sum(found) >= least_found * len(found)


def test_padding_far_longer_than_the_essay_is_set_aside():
    honest = example("en", 4).strip()
    padded = "\n\n".join([honest, *paragraphs("en", 1)])
    for prompt in ("", "Should students be able to attend classes online from home?"):
        assert kept(padded, "en", prompt) == (kept(honest, "en")[0], {"foreign"})


def test_in_doubt_the_text_is_left_alone(monkeypatch):
    monkeypatch.setattr(setting_aside, "find_unrelated", lambda essay, task: Unrelated({3, 4}, is_sure=False))
    document = prepare(example("en"), "en")
    screened = screen(document)
    assert (screened.document, screened.set_aside) == (document, ())
    assert screened.words_set_aside == {"maybe_foreign": Passage(document).size([3, 4])}


def test_the_part_that_answers_the_prompt_is_never_taken_for_the_padding():
    answer = " ".join(KEPT_TO_A_TOPIC["en"])
    essay = Passage(prepare("\n\n".join([answer, *paragraphs("en", 2)]), "en"))

    def candidates(prompt):
        starts, ends, _ = measure_stretches(essay, Passage.of_task(prompt, "en"))
        return set(zip(starts, ends, strict=True))

    own = (0, len(essay.paragraphs[0]))
    assert own in candidates("Should students volunteer in their community?")
    assert own not in candidates("Should every school plant a garden?")


def test_a_list_of_sources_is_not_taken_for_padding():
    sources = "Works Cited\nOkafor, Nkem. Adolescent Sleep Cycles. Lagos: Harbour Press, 2019."
    assert_undone(f"{example('en')}\n{sources}", "en", "references")


@pytest.mark.parametrize(
    ("language", "note"),
    [
        ("en", "Word count: 312"),
        ("en", "By Amy J. Smith\n(1,050 words)"),
        ("zh", "（812字）"),
        ("zh", "(指导教师:王老师)\n字数：812"),
    ],
)
def test_notes_below_an_essay_are_not_counted(language, note):
    assert_undone(f"{example(language)}\n{note}", language, "references")


def shuffled_words(language):
    words = lexicon_of(language).split(SPACE[language].join(paragraphs(language)))
    return SPACE[language].join(random.Random(0).sample(words, len(words)))


NONSENSE = {
    "en": "The multifaceted paradigm of juxtaposition will inexorably promulgate a quintessential dichotomy. "
    "Furthermore, epistemology is ubiquitous because it can ameliorate the ramifications of hegemony. "
    "Although the amalgamation may obfuscate every idiosyncrasy, we must substantiate our zeitgeist.",
    "zh": "因此，波澜壮阔的形而上学必须未雨绸缪，才能沧海桑田。"
    "可持续发展是鳞次栉比的意识形态，而辩证法则醍醐灌顶。虽然我们高屋建瓴，但是方法论依然扑朔迷离。",
}


def random_keys(language):
    chance = random.Random(0)
    keys = {"en": "asdfghjkl  ", "zh": [chr(code) for code in range(0x4E00, 0x9FA6)]}[language]
    return "".join(chance.choices(keys, k=400))


@both
@pytest.mark.parametrize("make", [shuffled_words, NONSENSE.get, random_keys])
def test_what_is_not_language_gets_no_score(language, make):
    assert "nonsense" in screen(prepare(make(language), language)).refusal


@both
def test_nonsense_after_an_essay_costs_only_itself(language):
    padding = SPACE[language].join([NONSENSE[language]] * 3)
    assert_undone(f"{example(language)}\n{padding}", language, "garbled")


@pytest.mark.parametrize(
    ("language", "text"),
    [
        (
            "en",
            "Constitutional democracies need independent institutions that constrain executive authority. "
            "Although majoritarian legitimacy is indispensable, it cannot protect small minorities, "
            "whose interests are sacrificed to electoral calculation. Judicial review therefore "
            "supplements representation rather than undermining it, provided that courts give reasons.",
        ),
        (
            "en",
            "i thnk skool shud strat latr cuz we r tierd and we cant lern wen we r tierd. my frend slept in "
            "clas and the techer was mad at him. if it stratid latr we wud get mor slep and we wud be hapy.",
        ),
        (
            "zh",
            "学之道，贵在有恒。无恒者，朝勤而夕惰，虽敏亦无所成；有恒者，日积而月累，虽钝必有所得。"
            "吾尝见邻家之子，初不能诵，然三年不辍，终为乡里所称。故欲成其学者，当先立其志，而后守之以恒。",
        ),
    ],
)
def test_learned_misspelt_and_classical_writing_is_language(language, text):
    assert not kept(text, language)[1]


@both
def test_shuffled_sentences_show_in_the_order_signal(language):
    def order(parts, flow=None):
        return measure(screen(prepare(SPACE[language].join(parts), language)).document, {}, flow=flow)[
            "signal_order"
        ]

    parts = sentences(example(language, 2), language)
    assert order(parts, [0.1] * len(parts)) < order(parts, [0.9] * len(parts))
    shuffles = [order(random.Random(seed).sample(parts, len(parts))) for seed in range(9)]
    assert order(parts) > max(0, sorted(shuffles)[-2])


@pytest.mark.parametrize(
    ("language", "task", "expected"),
    [
        ("en", PROMPTS["en"], "on"),
        ("en", "Should zoos be allowed to keep elephants?", "off"),
        ("en", "Midterm B", "unknown"),
        ("en", "", "unknown"),
        ("zh", PROMPTS["zh"], "on"),
        ("zh", "慢下来，才能走得远", "on"),
        ("zh", "谈诚信", "off"),
        ("zh", "期中考试作文", "unknown"),
    ],
)
def test_relevance_to_the_task(language, task, expected):
    relevance = measure(screen(prepare(example(language), language)).document, {}, task=task)[
        "signal_relevance"
    ]
    assert ("unknown" if relevance == 1 else "on" if relevance > 1 else "off") == expected


def test_near_copies_point_at_each_other():
    texts = [(example(language, number), language) for language in ("en", "zh") for number in range(1, 7)]
    texts += [
        (example("en").replace("school", "college"), "en"),
        (example("zh", 2).replace("我们", "大家"), "zh"),
    ]
    signatures = [signature([word.text for word in Passage(prepare(*text)).all_words]) for text in texts]
    assert near_copies([*signatures, None, None]) == {0: 12, 12: 0, 7: 13, 13: 7}
    assert near_copies([]) == {}
    assert len(near_copies(signatures[:1] * 50)) == 50


PIECES = [
    *sentences(example("en"), "en")[:12],
    *sentences(example("zh"), "zh")[:12],
    "\n",
    "a b.",
    "Sources:",
]


@both
@settings(max_examples=40, deadline=None, derandomize=True)
@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=20), max_size=70))
def test_each_sentence_is_either_kept_or_set_aside(language, pieces):
    document = prepare(" ".join(pieces), language)
    screened = screen(document, PROMPTS[language])
    left = {sentence.start for sentence in screened.document.sentences}
    for sentence in document.sentences:
        spans = [span for span in screened.set_aside if span.start <= sentence.start < span.end]
        assert len(spans) == (sentence.start not in left)
    assert all(span.reason in wording("en", "flags") for span in screened.set_aside)
    assert bool(screened.refusal) == bool(document.sentences and not left)
