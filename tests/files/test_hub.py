"""Downloads, against a stand-in hub on loopback. The hub's client reads its settings once, at import."""

import hashlib
import os
import re
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from aes.mining.miner import Miner
from aes.mining.model.base_weights import base_folder, find_base

ROOT = Path(__file__).parents[2]
COMMIT = "a" * 40


class StandInHub(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.server.requests.append((self.path, str(self.headers)))
        revision, _, name = self.path.partition("/resolve/")[2].partition("/")
        content = self.server.files.get(name)
        self.send_response(404 if content is None else 200)
        self.send_header("X-Repo-Commit", revision if len(revision) == 40 else COMMIT)
        if content is None and name != "bare-404.txt":
            self.send_header("X-Error-Code", "EntryNotFound")
        elif content is not None:
            self.send_header("ETag", f'"{hashlib.sha256(name.encode()).hexdigest()}"')
        self.send_header("Content-Length", str(len(content or b"")))
        self.end_headers()
        return content or b""

    def do_GET(self):
        self.wfile.write(self.do_HEAD())

    def log_message(self, *_):
        pass


@pytest.fixture
def hub(tmp_path):
    """Its `environment` is that of a user who has a token and has downloaded nothing yet."""
    with ThreadingHTTPServer(("127.0.0.1", 0), StandInHub) as server:
        server.requests, server.files = [], {}
        (home := tmp_path / "home").mkdir()
        server.environment = dict.fromkeys(["HOME", "XDG_CACHE_HOME", "XDG_DATA_HOME"], str(home)) | {
            "HF_ENDPOINT": f"http://127.0.0.1:{server.server_port}",
            "HF_HOME": str(tmp_path / "hf"),
            "HF_HUB_CACHE": str(tmp_path / "hf" / "hub"),
            "HF_HUB_OFFLINE": "0",
            "HF_TOKEN": "hf_made_up",
            "ORT_DISABLE_TELEMETRY": "0",
            "AES_ENCODERS_DIR": str(tmp_path / "encoders"),
            "AES_CACHE_DIR": str(tmp_path / "cache"),
        }
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


def python(hub, script):
    result = subprocess.run(
        [sys.executable, "-c", script], env=os.environ | hub.environment, capture_output=True, text=True
    )
    return result.stdout.strip() or result.stderr


def assert_discreet(requests):
    assert requests
    for path, headers in requests:
        assert "/resolve/" in path
        assert not re.search("hf_made_up|torch/|agent/", headers)


@pytest.mark.slow
def test_a_mirror_gets_no_token_and_is_asked_only_once(hub):
    hub.files["a.txt"] = b"content"
    script = """
import huggingface_hub.constants  # As in a notebook that has used the library before aes.
from aes.files.hub import fetch_any
print(fetch_any("a/b", ["bare-404.txt", "a.txt"], None).read_text(), fetch_any("a/b", ["none.txt"], None))
"""
    assert python(hub, script) == "content None"
    assert_discreet(hub.requests)
    hub.requests.clear()
    assert python(hub, script) == "content None"
    assert not hub.requests


@pytest.mark.slow
def test_the_errors_advice_cures_a_download_and_then_no_worker_asks(hub, run_aes, exam, tmp_path):
    def mine(*words):
        return run_aes("score", exam, "-o", tmp_path / "scores.csv", *words, env=hub.environment)

    weights = find_base(Miner.builtin("en").config.architecture).read_bytes()
    hub.files["model.safetensors"] = weights[:100_000]
    failed = mine("--workers", 1)
    assert failed.returncode == 2 and "HF_ENDPOINT" in failed.stderr

    hub.files["model.safetensors"] = weights
    Path(re.search(r"aes score: (.*) is damaged", failed.stderr)[1]).unlink()
    python(hub, "from aes.mining.miner import Miner; Miner.builtin('en').fetch()")
    assert_discreet(hub.requests)

    hub.requests.clear()
    assert mine("--workers", 2).returncode == 0
    assert not hub.requests
    assert not [path for path in (tmp_path / "home").rglob("*") if "onnx" in str(path).lower()]


@pytest.mark.slow
def test_transformers_asks_for_nothing_itself(hub):
    folder = base_folder(Miner.builtin("en").config.architecture, with_tokenizer=True)
    hub.files.update({path.name: path.read_bytes() for path in folder.iterdir() if path.is_file()})
    script = """
from transformers import AutoTokenizer
from aes.mining.model.base_weights import base_folder, pinned
from aes.mining.model.config import Architecture
from aes.mining.model.encoder import load_base
architecture = pinned(Architecture("a/b", layers=1))
load_base(architecture)
print(architecture.revision, len(AutoTokenizer.from_pretrained(base_folder(architecture, True))))
"""
    assert python(hub, script) == f"{COMMIT} 30522"
    assert_discreet(hub.requests)
    hub.requests.clear()
    assert python(hub, script) == f"{COMMIT} 30522"
    assert not hub.requests


@pytest.mark.parametrize(
    ("library", "gate"),
    [("onnxruntime", "aes/core/onnx_runtime.py"), ("huggingface_hub", "aes/files/hub.py")],
)
def test_a_library_that_calls_home_is_imported_in_one_place(library, gate):
    sources = [path for package in ("aes", "mining", "features") for path in (ROOT / package).rglob("*.py")]
    importing = re.compile(rf"^\s*(import|from) {library}\b", re.MULTILINE)
    assert [path for path in sources if importing.search(path.read_text("utf-8"))] == [ROOT / gate]
