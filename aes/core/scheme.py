"""The 10 component types and 14 relation types. docs/scheme.md defines them."""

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
