import io

import lxml.html
import pytest

import aes
from aes.app.application import create_app
from aes.app.store.database import Store
from aes.app.store.roll import Roll
from aes.app.work.jobs import analysis_jobs, grader_jobs

PORT, TOKEN = 8123, "the-token"


class Teacher:
    """Uses the app through Flask's client. The background's work is done when she calls `wait`."""

    def __init__(self, folder):
        self.store = Store.open(folder)
        self.app = create_app(self.store, PORT, TOKEN, wake=lambda: None)
        self.app.config["SERVER_NAME"] = f"127.0.0.1:{PORT}"
        self.client = self.app.test_client()
        self.client.get(f"/?token={TOKEN}")
        self.id = self.path = None

    def post(self, path, files=(), **fields):
        """As the page's script does. Gives the answer, with its `status`."""
        if files:
            fields["files"] = [(io.BytesIO(_bytes(content)), name) for name, content in dict(files).items()]
        response = self.client.post(path, data=fields, headers={"Accept": "application/json"})
        return response.json | {"status": response.status_code}

    def page(self, path=""):
        response = self.client.get(self.path + path, follow_redirects=True)
        assert response.status_code == 200, response.text
        return lxml.html.fromstring(response.text)

    def text(self, path="", part=None):
        page = self.page(path)
        return " ".join((page.get_element_by_id(part) if part else page.body).text_content().split())

    def seen(self, path):
        return self.page(path).xpath("//input[@name='seen']/@value")[-1]

    def create(self, files=(), **fields):
        fields = {"name": "Uniforms", "kind": "points", "lowest": "1", "full_marks": "4"} | fields
        self.path = self.post("/assignments/new", files, **fields)["next"]
        self.id = int(self.path.rpartition("/")[2])
        self.wait()

    def wait(self):
        while jobs := grader_jobs(self.store) or analysis_jobs(self.store, 4):
            for job in jobs:
                job.run()

    @property
    def roll(self):
        return Roll.of(self.store, self.id)

    def entry(self, label):
        return next(entry for entry in self.roll.entries if entry.label == label)

    def essay(self, label):
        """Its path below the assignment's."""
        return f"/essays/{self.entry(label).id}"

    def mark(self, label, mark, note="", seen=None):
        seen = seen or self.entry(label).seen
        return self.post(self.path + self.essay(label), mark=mark, note=note, seen=seen)

    def mark_next(self, count, marks):
        """Mark the essays that are offered, by a dict of labels."""
        for _ in range(count):
            label = self.roll.to_mark[0].label
            assert self.mark(label, marks[label])["status"] == 200
        self.wait()

    def download(self, path):
        response = self.client.get(self.path + path)
        assert response.status_code == 200, response.text
        return response.data


def _bytes(content):
    return content.encode() if isinstance(content, str) else content


@pytest.fixture
def teacher(tmp_path):
    return Teacher(tmp_path / "marking")


@pytest.fixture(scope="session")
def class_essays(examples):
    return list(aes.read_essays(examples / "class.csv"))


@pytest.fixture(scope="session")
def class_files(class_essays):
    """The example class as a file for each student."""
    return {f"{essay.id}.txt": essay.text for essay in class_essays}


@pytest.fixture(scope="session")
def class_marks(class_essays):
    return {essay.id: essay.columns["score"] for essay in class_essays}


@pytest.fixture
def few(teacher, class_files):
    """A teacher with the essays 001, 002 and 003, marked from 1 to 4."""
    teacher.create(list(class_files.items())[:3])
    return teacher


@pytest.fixture
def taught(teacher, class_files, class_marks):
    """A teacher who has marked ten essays of the example class."""
    teacher.create(class_files)
    teacher.mark_next(10, class_marks)
    return teacher
