"""Chinese words and habits."""

import re
from collections.abc import Sequence

from aes.languages.lexicon import Lexicon, Token
from aes.languages.zh.rules import Chinese, segmenter

_PARTS = {"N": "noun", "V": "verb", "A": "adjective", "D": "adverb", "I": "idiom", "P": "name", "M": "number"}

_FUNCTION_WORDS = """
的 地 得 了 着 过 之 所 是 有 在 和 与 及 或 而 并 且 但 却 则 也 都 就 才 又 还 再 更 最 很 太 不 没
没有 未 无 非 别 我 你 他 她 它 我们 你们 他们 她们 它们 自己 人 人们 大家 这 那 这个 那个 这些 那些
这样 那样 这种 那种 这么 那么 如此 其 此 每 每个 各 某 谁 什么 怎么 怎样 如何 为什么 哪 何 一 一个 一种
一些 一样 一切 个 种 些 次 位 许多 很多 所有 多 把 被 让 使 给 对 对于 向 从 到 为 为了 以 于 由 用 比
像 如 当 上 下 中 里 前 后 时 时候 来 去 出 要 会 能 能够 可 可以 应 应该 将 已 已经 曾 曾经 正 只 只是
只有 只要 就是 不是 而是 还是 也是 便 因 因为 所以 因此 但是 可是 然而 虽然 即使 如果 若 无论 不管 而且
不仅 于是 然后 或者 吗 呢 吧 啊 呀 者 说 做 好 大 小 才能 不能 不会 不要 这是 正是 总 总是 也许
"""


def _phrases(phrases: str) -> re.Pattern[str]:
    return re.compile("|".join(phrases.split()))


class ChineseLexicon(Lexicon):
    code = Chinese.code
    function_words = frozenset(_FUNCTION_WORDS.split())
    long_word = 3
    most_long_words = 0.5
    most_obscure_words = 0.68
    least_title_relevance = 0.55
    punctuation = {  # noqa: RUF012
        "commas": "，、",
        "question_marks": "？",
        "exclamation_marks": "！",
        "quotation_marks": '"',
        "colons_and_semicolons": "：；",
    }
    habits = {  # noqa: RUF012
        "connectives": _phrases(
            """因此 所以 因而 因为 由于 然而 但是 可是 不过 虽然 尽管 即使 而且 并且 不仅 不但 此外
            同时 同样 相反 反之 否则 于是 可见 总之 首先 其次 最后 例如 比如 正如 其实 当然 诚然 甚至
            何况 与其"""
        ),
        "subordination": _phrases("如果 假如 倘若 若是 只有 只要 唯有 无论 不管 既然 一旦 除非 之所以 正是"),
        "hedges": _phrases("也许 或许 可能 大概 似乎 往往 未必 不一定 有时"),
        "first_person": re.compile("我(?![们国])"),
        "second_person": re.compile("[你您]"),
        "informal_words": _phrases("[啊呀吧嘛啦哦呗咱] 东西 觉得 什么的 好多 挺好"),
        "comparisons": _phrases("犹如 如同 宛如 好比 仿佛 好像 就像 好似 恰似 般"),
        "classical_words": re.compile("[之乎矣焉哉亦乃皆吾岂兮曰莫]"),
        "source_mentions": _phrases("说过 曾说 曾言 有云 古人云 俗话说 常言道 所谓 写道 据统计 据报道"),
        "works_named": re.compile("《"),
    }
    signpost = _phrases(
        "首先 其次 再次 再者 最后 第[一二三四] 其[一二三] 此外 另外 同样 然而 相反 当然 诚然 反观"
    )
    closing = _phrases("总之 总而言之 综上 由此可见 所以 因此 让我们 朋友 愿")
    references = re.compile("参考(?:文献|资料|书目)(?:：|$)")
    closing_note = re.compile(
        r"[（【\[]?(?:(?:全文|正文)?[共约计]*\d+个?字(?:左右)?|(?:字数(?:统计)?|指导[教老]师|作者|姓名|班级|学号|写于)[^，。！？]{1,20})"
        r"[）】\]。]*"
    )
    valediction = re.compile(
        r"(?:此致|敬礼|此致\W?敬礼|谢谢(?:大家|阅读)?|[（(]?(?:全文)?完[）)]?)\W*$|[你您]的(?:学生|朋友)\W?\w{0,4}$"
    )
    task_words = """作文 题目 题 话题 命题 材料 文章 议论文 写作 写 一篇 阅读下面 要求 根据 考试 期中
    期末 月考 模拟 高考 中考 练习 作业 单元 年级 高一 高二 高三 语文 试卷 任务 第一 第二 第三 无题 谈
    论 浅谈 小议 有感 请 字 少于
    卷 甲 乙 班 一次 期中考试 期末考试"""

    def split(self, sentence: str) -> list[str]:
        # Guessing unlisted words would take half as long again and turn slips into words.
        return [piece for piece in segmenter().cut(sentence, HMM=False) if not piece.isspace()]

    def content_word(self, word: str) -> Token:
        text = word.lower()
        tag = self.tags.get(text, "LATIN" if text.isascii() else "N")
        part = "unknown" if tag == "LATIN" else _PARTS[tag[0]]
        # Words of one character combine very differently from longer ones.
        kind = f"{tag}1" if len(text) == 1 else tag
        return Token(text, kind, part, "" if part == "number" else text, self.zipf(text))

    def units(self, tokens: Sequence[Token]) -> list[str]:
        return list("".join(token.text for token in tokens))

    def pieces(self, stem: str) -> Sequence[str]:
        return stem
