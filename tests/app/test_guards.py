"""Who is let in, and what the pages say."""

import string

import pytest

from aes.languages.wording import wording

MARKUP = '"></textarea></title><script>alert(1)</script>{{7*7}}'


def test_every_route_needs_the_token(few):
    stranger = few.app.test_client()
    values = {"assignment": few.id, "essay": 1, "extension": "csv", "filename": "app.js"}
    for rule in few.app.url_map.iter_rules():
        path = rule.build({name: values[name] for name in rule.arguments})[1]
        for method in rule.methods:
            assert stranger.open(f"{path}?token=wröng", method=method).status_code == 403, path


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "other.invalid:8123"},
        {"Host": "127.0.0.1:8124"},
        {"Origin": "http://127.0.0.1:8124"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "same-site"},
    ],
)
def test_another_host_or_origin_is_refused_even_with_the_token(teacher, headers):
    client = teacher.app.test_client(use_cookies=False)
    cookie = {"Cookie": "aes-8123=the-token"}
    assert client.post("/language", data={"language": "zh"}, headers=cookie | headers).status_code == 403
    assert client.post("/language", data={"language": "zh"}, headers=cookie).status_code == 303


@pytest.mark.parametrize(
    "path",
    ["/static/../security.py", "/static/%2e%2e/security.py", "/marking.sqlite", f"/assignments/{'9' * 30}"],
)
def test_nothing_else_is_served(teacher, path):
    assert teacher.client.get(path).status_code == 404


def test_an_essay_is_reached_only_through_its_own_assignment(few, class_files):
    essay = few.essay("001")
    few.create({"a.txt": class_files["004.txt"]})
    assert few.client.get(few.path + essay).status_code == 404
    assert few.post(f"{few.path}{essay}/remove", sure="1")["status"] == 404


@pytest.mark.parametrize("language", ["en", "zh"])
def test_every_page_keeps_what_people_wrote_as_text(teacher, class_files, language):
    teacher.create(name=MARKUP, prompt=MARKUP, kind="grades", grades="'\"&a, {{7*7}}")
    teacher.post("/language", language=language)
    for path in "", "/review", "/learning", "/finish":
        assert teacher.page(path).get("lang") == language
    teacher.post(f"{teacher.path}/paste", student=MARKUP, text=MARKUP + class_files["001.txt"])
    teacher.wait()
    teacher.mark(MARKUP, "{{7*7}}", MARKUP)
    essay = teacher.essay(MARKUP)
    tabs = [essay + tab for tab in (f"?saved={teacher.entry(MARKUP).id}", "/feedback", "/why", "/text")]
    for path in "", "/review", "/learning", "/finish", "/gradebook", "/settings", *tabs:
        page = teacher.page(path)
        assert MARKUP in page.body.text_content()
        assert page.xpath("//script/@src") == ["/static/app.js"] * len(page.xpath("//script"))
        assert not page.xpath("//style | //*[@style]")
    policy = teacher.client.get("/").headers["Content-Security-Policy"]
    assert "default-src 'none'" in policy and "unsafe" not in policy


def test_without_the_script_a_failed_save_still_shows_what_was_typed(few):
    response = few.client.post(few.path + few.essay("001"), data={"mark": "77", "note": "A long note"})
    assert response.status_code == 400
    assert "A long note" in response.text


def test_a_store_that_cannot_be_written_is_a_failed_save(few):
    few.store.run("PRAGMA query_only = ON")
    answer = few.mark("001", "3")
    assert (answer["status"], "cannot be read or written" in answer["error"]) == (503, True)


def test_both_languages_say_the_same_things():
    def fields(language):
        tables = {name: table for name, table in wording(language, "app").items() if isinstance(table, dict)}
        return {
            (name, key): {part[1] for part in string.Formatter().parse(text)} - {None}
            for name, table in tables.items()
            for key, text in table.items()
            if not key.endswith("_one")
        }

    assert fields("en") == fields("zh")
