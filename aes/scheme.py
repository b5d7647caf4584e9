"""The 10 component types and 14 relation types, and their names. docs/scheme.md defines them."""

ASSERTIONS = ("major_claim", "claim", "restated_claim")
EVIDENCE = ("fact", "anecdote", "quotation", "proverb", "axiom")
COMPONENT_TYPES = (*ASSERTIONS, *EVIDENCE, "elaboration", "other")
GROUP = (
    dict.fromkeys(ASSERTIONS, "assertion")
    | dict.fromkeys(EVIDENCE, "evidence")
    | {"elaboration": "elaboration", "other": "other"}
)

ARGUING = ("positive", "negative", "comparative")
VERTICAL = (*ARGUING, "restatement", "detail", "background")
WAYS = ("example", "citation", "metaphorical", "hypothetical")
HORIZONTAL = ("coherence", "progression", "contrast", "concession")
RELATION_TYPES = (*VERTICAL, *WAYS, *HORIZONTAL)

_CHINESE_COMPONENTS = "中心论点 分论点 重申论点 事例史实 个人事例 名人名言 谚语俗语 公理规律 阐述 其他"
_CHINESE_RELATIONS = (
    "正面论证 反面论证 对比论证 重申 细节 背景 举例论证 引用论证 比喻论证 假设论证 并列 递进 对比 让步"
)
_LABELS = COMPONENT_TYPES + RELATION_TYPES
NAMES = {
    "en": {label: label.replace("_", " ") for label in _LABELS},
    "zh": dict(zip(_LABELS, f"{_CHINESE_COMPONENTS} {_CHINESE_RELATIONS}".split(), strict=True)),
}
"""What a reader sees, by language and label."""
