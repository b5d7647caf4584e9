"""Safeguards against essays that are written to fool a scorer. docs/safeguards.md gives the whole picture.

`screen` runs before mining, `measure` after it, and `review` after grading.
"""

from aes.screening.flags import FLAGS
from aes.screening.near_copies import near_copies, signature
from aes.screening.profile import TrainingProfile
from aes.screening.reviewing import review
from aes.screening.setting_aside import Screened, SetAside, screen
from aes.screening.signals import SIGNALS, measure
from aes.screening.topics import topic_sketch

__all__ = [
    "FLAGS",
    "SIGNALS",
    "Screened",
    "SetAside",
    "TrainingProfile",
    "measure",
    "near_copies",
    "review",
    "screen",
    "signature",
    "topic_sketch",
]
