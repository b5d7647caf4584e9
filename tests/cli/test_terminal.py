import logging
import string

import pytest

import aes
from aes.cli import main
from aes.cli.terminal import tell, telling_the_log, terminal_language
from aes.languages.wording import Message, wording

HOSTILE_ID = "\x1b]0;title\x07\x9b2J\rAnn\u202e"


@pytest.fixture
def set_locale(monkeypatch):
    def set_locale(**variables):
        for name in "LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG":
            monkeypatch.setenv(name, variables.get(name, ""))

    return set_locale


@pytest.mark.parametrize(
    ("variables", "language"),
    [
        ({"LANG": "zh_CN.UTF-8"}, "zh"),
        ({"LANG": "zh_CN.UTF-8", "LC_ALL": "C"}, "en"),
        ({"LANG": "en_GB.UTF-8", "LC_MESSAGES": "zh_TW"}, "zh"),
        ({"LANG": "en_GB.UTF-8", "LANGUAGE": "zh:en"}, "zh"),
        ({"LANG": "fr_FR"}, "en"),
    ],
)
def test_the_language_is_the_locales(set_locale, variables, language):
    set_locale(**variables)
    assert terminal_language() == language


def test_errors_and_notices_come_in_chinese(set_locale, capsys, examples):
    set_locale(LANG="zh_CN.UTF-8")
    assert main(["compare", str(examples / "class.csv"), "-o", str(examples / "marks.csv")]) == 2
    notice = Message("terminal.open", path="a")
    with telling_the_log():
        logging.getLogger("aes.grading").warning(notice)
        logging.getLogger("aes").warning("%d: %s", 1, aes.AesError(notice))
    error, *notices = capsys.readouterr().err.splitlines()
    assert error.startswith("aes compare：") and error.endswith("请换一个名称。")
    assert notices == ["请用浏览器打开 a。", "1: 请用浏览器打开 a。"]


def test_a_full_disk_is_said_in_chinese(set_locale, capsys, monkeypatch):
    def run(_):
        raise OSError(28, "No space left on device", "out.csv")

    set_locale(LANG="zh_CN.UTF-8")
    monkeypatch.setattr("aes.cli.compare.run", run)
    assert main(["compare", "in", "-o", "out"]) == 2
    assert "out.csv：磁盘空间不足" in capsys.readouterr().err


def test_no_control_code_reaches_the_terminal(capsys):
    assert main(["miner", "evaluate", HOSTILE_ID]) == 2
    with telling_the_log():
        logging.getLogger("aes").warning("Left out %s", HOSTILE_ID)
    tell(HOSTILE_ID)
    lines = capsys.readouterr().err.removesuffix("\n").split("\n")
    assert len(lines) == 3
    assert all(line.isprintable() and "Ann" in line for line in lines)


@pytest.mark.parametrize("command", ["score", "mine", "features"])
def test_a_summary_is_in_chinese_and_has_no_control_code(command, set_locale, capsys, tmp_path):
    set_locale(LANG="zh_CN.UTF-8")
    aes.write_table([{"id": "\x1b[2JAnn", "text": "……"}], tmp_path / "in.jsonl")
    assert main([command, str(tmp_path / "in.jsonl"), "-o", str(tmp_path / "out.jsonl")]) == 0
    *_, done, rest, essay = capsys.readouterr().err.splitlines()
    assert done.startswith("共 1 篇作文") and rest.endswith("：空白 1 篇。")
    assert essay == "  \\x1b[2JAnn：其中没有文字。"


def fields(words):
    if isinstance(words, dict):
        return {key: fields(value) for key, value in words.items()}
    return {name for _, name, _, _ in string.Formatter().parse(words) if name}


@pytest.mark.parametrize(
    "topic",
    ["arguments", "hub", "labelling", "miner", "output", "pages", "running", "saved", "summary", "terminal"],
)
def test_both_languages_say_the_same_things(topic):
    assert fields(wording("zh", topic)) == fields(wording("en", topic))
