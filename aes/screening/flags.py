"""Why an essay needs a person's eye, in each language."""

SET_ASIDE_REASONS = ("repeated", "copied", "foreign", "garbled")
"""Those that raise a flag. A list of sources is set aside too, but is no cause for concern."""

FLAGS = {
    "repeated": {"en": "Repeated text was not counted", "zh": "重复的文字未计入评分"},
    "copied": {"en": "Text copied from the prompt was not counted", "zh": "照抄题目的文字未计入评分"},
    "foreign": {"en": "Text on another topic was not counted", "zh": "与主题无关的文字未计入评分"},
    "garbled": {"en": "Text that makes no sense was not counted", "zh": "不成文句的文字未计入评分"},
    "references": {"en": "Closing notes and sources were not counted", "zh": "文末附注和参考文献未计入评分"},
    "disordered": {
        "en": "The sentences seem out of order, which lowered the score",
        "zh": "句子顺序似乎混乱，分数已相应降低",
    },
    "off_topic": {"en": "It may not answer the prompt", "zh": "可能偏离题目"},
    "too_short": {"en": "It is very short", "zh": "篇幅过短"},
    "unusual": {
        "en": "It is unlike the essays that the grader learned from",
        "zh": "与训练所用的作文差别很大",
    },
    "wrapped": {
        "en": "Its lines are cut to one width, which may hide paragraphs. Put a blank line between them",
        "zh": "文字按固定宽度换行，可能看不出分段。请在段落之间加空行",
    },
    "near_copy": {
        "en": "It is nearly the same as another essay in the batch",
        "zh": "与本批另一篇作文几乎相同",
    },
}
