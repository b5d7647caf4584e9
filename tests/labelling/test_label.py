"""`aes label`, against stand-ins for an endpoint on loopback."""

import json
import socket
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from jsonschema import Draft202012Validator

import aes
from aes import AesError, Component, Essay, Relation
from aes.cli import main
from aes.labelling.endpoint import is_on_this_machine
from aes.labelling.label_file import adding_labels
from aes.mining.model.labels import SCHEME, labels_of

TEXT = (
    "Name: Ann Lee\r\n\r\nThe town should ban cars from the square.\r\n\r\n"
    "They are 🚗 loud. My aunt cannot sleep. She has moved away.\r\n\r\nThey are also a danger to us."
)
COMPONENTS = {
    "S1": {"type": "major_claim", "quality": "effective"},
    "S2": {"type": "claim", "quality": "adequate"},
    "S3": {"type": "anecdote", "quality": "ineffective"},
    "S4": "continues",
    "S5": {"type": "claim", "quality": "adequate"},
}
RELATIONS = {
    "C2": {"parent": {"id": "C1", "relation": "positive", "ways": []}, "peer": "none"},
    "C3": {"parent": {"id": "C2", "relation": "negative", "ways": ["hypothetical"]}, "peer": "none"},
    "C4": {"parent": {"id": "C1", "relation": "positive", "ways": []}, "peer": "progression"},
}
AS_USUAL = None


class StandIn(BaseHTTPRequestHandler):
    """Its `script` holds the next replies: an answer, or a status with a body. Then it answers rightly."""

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append(request | {"key": self.headers["Authorization"]})
        reply = self.server.script.pop(0) if self.server.script else AS_USUAL
        if reply is AS_USUAL:
            reply = COMPONENTS if "S1" in schema_of(request)["required"] else RELATIONS
        if isinstance(reply, threading.Event):
            reply.wait()
            return
        if not isinstance(reply, tuple):
            content = reply if isinstance(reply, str) else json.dumps(reply)
            reply = 200, json.dumps({"choices": [{"message": {"content": content}}]})
        status, body = reply
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Retry-After-Ms", "1")
        if status == 307:
            self.send_header("Location", body)
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, *_):
        pass


def schema_of(request):
    return request["response_format"]["json_schema"]["schema"]


@contextmanager
def stand_in():
    with ThreadingHTTPServer(("127.0.0.1", 0), StandIn) as server:
        server.requests, server.script = [], []
        server.url = f"http://127.0.0.1:{server.server_port}/v1"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def server(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("OPENAI_API_KEY", "made-up-key")
    monkeypatch.setenv("LANGUAGE", "en")
    rows = [{"id": f"pupil-{n}", "text": TEXT.replace("square", f"square {n}"), "score": 4} for n in range(3)]
    aes.write_table(rows, "essays.csv")
    with stand_in() as server:
        server.label = lambda *words: main(
            ["label", "essays.csv", "-o", "labels.jsonl", "--endpoint", server.url, "--llm", "m", *words]
        )
        yield server


def lines():
    return list(map(json.loads, Path("labels.jsonl").read_bytes().splitlines()))


def test_answers_become_an_argument_file_in_the_scheme(server):
    assert server.label() == 0
    essays = list(aes.read_essays("labels.jsonl"))
    essay = essays[0]
    assert [(essay.text[c.start : c.end], c.type, c.quality) for c in essay.argument.components] == [
        ("Name: Ann Lee", "other", None),
        ("The town should ban cars from the square 0.", "major_claim", 1),
        ("They are 🚗 loud.", "claim", 0.5),
        ("My aunt cannot sleep. She has moved away.", "anecdote", 0),
        ("They are also a danger to us.", "claim", 0.5),
    ]
    assert essay.argument.relations == (
        Relation(2, 1, ("positive",)),
        Relation(3, 2, ("negative", "example", "hypothetical")),
        Relation(4, 1, ("positive",)),
        Relation(2, 4, ("progression",)),
    )
    assert [essay.columns[name] for name in ("labels", "llm", "score")] == ["model-labelled", "m", "4"]
    assert labels_of([essay.argument for essay in essays]) is SCHEME
    assert [request["key"] for request in server.requests] == ["Bearer made-up-key"] * 6
    assert not any(private in str(server.requests) for private in ("Ann Lee", "pupil-"))


def test_a_chinese_essay_is_asked_about_in_chinese(server):
    text = "我认为城市应当限制汽车。\n\n汽车太吵了。我的姑姑睡不着。她已经搬走了。\n\n汽车也很危险。"
    assert aes.label([Essay("甲", text)], "labels.jsonl", endpoint=server.url, llm="m").labelled == ["甲"]
    assert "S5: 汽车也很危险" in server.requests[0]["messages"][1]["content"]
    assert "中心论点" in server.requests[0]["messages"][0]["content"]


@pytest.mark.parametrize(
    ("script", "fault"),
    [
        (['{"S1": {"ty'], "not complete JSON"),
        ([COMPONENTS | {"S1": {"type": "premise", "quality": "adequate"}}], "premise"),
        ([COMPONENTS | {"S1": {"type": "claim"}}], "'quality' is a required"),
        ([COMPONENTS | {"S5": "continues"}], "S5"),
        ([COMPONENTS | {"S6": "continues"}], "S6"),
        ([COMPONENTS | {"S5": COMPONENTS["S1"]}], "S1, S5"),
        ([AS_USUAL, RELATIONS | {"C2": RELATIONS["C3"]}], "C2"),
        ([AS_USUAL, RELATIONS | {"C4": {"parent": {"id": "C1", "relation": "detail", "ways": []}}}], "C4"),
    ],
)
def test_an_answer_outside_the_scheme_is_sent_back(server, script, fault):
    server.script += script
    assert server.label() == 0
    assert fault in server.requests[len(script)]["messages"][-1]["content"]
    assert lines()[0]["relations"] == lines()[1]["relations"]
    assert len(server.requests) == 7


@pytest.mark.parametrize("script", [["No."] * 3, [(500, "{}")] * 3, [(400, '{"error": "too long"}')]])
def test_retries_are_bounded_and_the_next_run_tries_only_what_failed(server, script, capsys):
    server.script += script
    assert server.label() == 1
    assert "pupil-0 was not labelled" in capsys.readouterr().err
    assert len(server.requests) == len(script) + 4
    assert server.label() == 0
    assert len(server.requests) == len(script) + 6
    assert [line["id"] for line in lines()] == ["pupil-1", "pupil-2", "pupil-0"]


@pytest.mark.parametrize(
    ("script", "advice"),
    [
        ([(401, '{"error": {"message": "made-up-key is wrong"}}')], "OPENAI_API_KEY"),
        ([(404, "{}")], "--llm"),
        ([(429, "{}")] * 3, "quota"),
        ([(200, "<html>")], "OpenAI-compatible"),
        ([(200, '{"choices": []}')], "OpenAI-compatible"),
    ],
)
def test_a_fault_of_the_endpoint_stops_the_run_and_keeps_its_work(server, script, advice, capsys):
    server.script += [AS_USUAL, AS_USUAL, *script]
    assert server.label() == 2
    said = capsys.readouterr().err
    assert advice in said and "made-up-key" not in said
    assert (len(lines()), len(server.requests)) == (1, 2 + len(script))


def test_a_silent_or_absent_server_is_named(server, capsys):
    server.script.append(released := threading.Event())
    assert server.label("--timeout", "0.05", "--retries", "0") == 2
    released.set()
    assert "--timeout" in capsys.readouterr().err
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        assert server.label("--endpoint", f"http://127.0.0.1:{deaf.getsockname()[1]}", "--retries", "0") == 2
    assert "could not be reached" in capsys.readouterr().err


def test_a_killed_run_is_carried_on_and_corrections_stay(server, tmp_path):
    server.label()
    file = tmp_path / "labels.jsonl"
    corrected = file.read_bytes().replace(b'"anecdote"', b'"fact"', 1)
    for left, requests in (corrected[:-50], 8), (corrected[:-1], 8):
        file.write_bytes(left)
        assert server.label() == 0
        assert (file.read_bytes(), len(server.requests)) == (corrected, requests)


def test_no_other_file_is_added_to(server, tmp_path, capsys):
    server.label()
    file = tmp_path / "labels.jsonl"
    ours = file.read_bytes()
    for content, cause in [
        (b'{"id": "a", "text": "My own labels.", "components": []}', "not written by"),
        (b"notes", "not written by"),
        (ours.replace(b'"llm": "m"', b'"llm": "other"'), "labels by other"),
        (ours.replace(b"square 2", b"street 2"), "another text"),
    ]:
        file.write_bytes(content)
        assert server.label() == 2
        assert cause in capsys.readouterr().err
        assert (file.read_bytes(), len(server.requests)) == (content, 6)
    with adding_labels("new.jsonl", {}):
        assert server.label("-o", "new.jsonl") == 2
    assert "Another run" in capsys.readouterr().err
    with pytest.raises(AesError, match="is an input"):
        aes.label(file, file, endpoint=server.url, llm="m")


def test_examples_are_shown_as_answers_but_never_for_themselves(server):
    server.label("-o", "examples.jsonl")
    server.requests.clear()
    assert server.label("--examples", "examples.jsonl", "--shots", "1") == 0
    for request, example in zip(server.requests[::2], ["square 1", "square 0", "square 0"], strict=True):
        _, question, components, _, relations, _ = (turn["content"] for turn in request["messages"])
        assert example in question
        assert (json.loads(components), json.loads(relations)) == (COMPONENTS, RELATIONS)
    for request in server.requests:
        Draft202012Validator.check_schema(schema_of(request))
    assert server.label() == 2, "zero-shot labels must not be mixed with these"


def test_examples_in_another_scheme_are_refused(server, examples, capsys):
    assert server.label("--examples", str(examples / "brat")) == 2
    assert "not in the scheme: Claim" in capsys.readouterr().err
    assert not server.requests


@pytest.mark.parametrize("host", ["llm.example", "localhost.example", "127.0.0.1.example", "192.0.2.1", ""])
def test_only_loopback_is_this_machine(host):
    assert not is_on_this_machine(host)


def test_another_machine_needs_consent(server, monkeypatch, capsys):
    monkeypatch.setattr("aes.labelling.endpoint.is_on_this_machine", lambda _: False)
    assert server.label() == 2
    assert "--allow-remote" in capsys.readouterr().err
    assert not server.requests
    assert server.label("--allow-remote") == 0


def test_an_unclear_address_is_refused(server, capsys):
    for address in "", server.url.removeprefix("http://"), server.url.replace("//", "//localhost@"):
        assert server.label("--endpoint", address) == 2
        assert "must be an address" in capsys.readouterr().err
    assert not server.requests


def test_neither_the_environment_nor_a_redirect_takes_essays_elsewhere(server, monkeypatch, capsys):
    with stand_in() as elsewhere:
        for variable in "http_proxy", "HTTP_PROXY", "all_proxy", "ALL_PROXY", "OPENAI_BASE_URL":
            monkeypatch.setenv(variable, elsewhere.url)
        for variable in "no_proxy", "NO_PROXY", "OPENAI_API_KEY":
            monkeypatch.delenv(variable, raising=False)
        server.script += [AS_USUAL, AS_USUAL, (307, f"{elsewhere.url}/chat/completions")]
        assert server.label() == 2
        assert "redirects to" in capsys.readouterr().err
        assert (len(server.requests), elsewhere.requests) == (3, [])


def test_labels_are_scored_against_a_reference(server, capsys):
    server.label("-o", "reference.jsonl")
    changed = COMPONENTS | {"S3": {"type": "fact", "quality": "effective"}}
    server.script += [changed, AS_USUAL, AS_USUAL, AS_USUAL, (400, "{}")]
    server.label()
    summary = aes.evaluate_labels("reference.jsonl", "labels.jsonl").summary.set_index("measure")
    # Of 15 components and 15 rated sentences, a third is in the essay that failed.
    assert list(summary.loc["component", ["precision", "recall"]]) == [90, 60]
    assert list(summary.loc["quality", ["precision", "recall"]].round()) == [80, 53]
    assert main(["miner", "evaluate", "reference.jsonl", "--labels", "labels.jsonl"]) == 0
    assert "wholly missed (1): pupil-2" in capsys.readouterr().err


@pytest.mark.parametrize(("other", "cause"), [(("b", TEXT), "None of the"), (("a", f" {TEXT}"), "differs")])
def test_labels_of_other_essays_are_not_scored(other, cause):
    argument = aes.Argument(components=(Component(17, 30, "claim"),))
    with pytest.raises(AesError, match=cause):
        aes.evaluate_labels([Essay("a", TEXT, argument=argument)], [Essay(*other, argument=argument)])
