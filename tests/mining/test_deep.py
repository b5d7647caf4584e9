import numpy as np
import pytest

from aes import AesError
from aes.core.document import Document
from aes.files import hub
from aes.languages.preparation import prepare
from aes.mining.deep import TOKENIZER, WEIGHTS, WINDOW, DeepReader, windows

TEXTS = {
    "en": "Schools should open later.\n\nTired students learn less.",
    "zh": "学校应该晚些上课。\n\n疲惫的学生学得少。",
}


def test_windows_hold_every_token_once_and_cut_only_an_overlong_sentence():
    sentences = [[1] * 200, [2] * 50, [3] * 10, [4] * (WINDOW + 5), [5]]
    assert list(windows(sentences)) == [[1] * 200 + [2] * 50, [3] * 10, [4] * WINDOW, [4] * 5 + [5]]


def test_files_other_than_the_published_ones_are_refused(tmp_path, monkeypatch):
    monkeypatch.setenv("AES_ENCODERS_DIR", str(tmp_path))
    reader = DeepReader("en")
    folder = hub.encoders_folder(reader.base.name)
    folder.mkdir()
    for name in (TOKENIZER, WEIGHTS):
        (folder / name).write_text("cut short", "utf-8")
    with pytest.raises(AesError, match=TOKENIZER):
        reader.vector(prepare(TEXTS["en"], "en"))


@pytest.mark.downloads
@pytest.mark.parametrize("language", TEXTS)
def test_the_vector_is_the_one_that_transformers_gives(language):
    transformers = pytest.importorskip("transformers")
    reader = DeepReader(language)
    name, revision, _, separator = reader.base
    tokenizer = transformers.AutoTokenizer.from_pretrained(name, revision=revision)
    model = transformers.AutoModel.from_pretrained(name, revision=revision).requires_grad_(False)
    tokens = tokenizer(separator + TEXTS[language].replace("\n\n", separator), return_tensors="pt")
    states = model(**tokens, output_hidden_states=True).hidden_states
    expected = np.mean([states[layer][0, 1:-1].mean(dim=0).numpy() for layer in reader.layers], axis=0)
    np.testing.assert_allclose(reader.vector(prepare(TEXTS[language], language)), expected, atol=1e-4)
    np.testing.assert_array_equal(reader.vector(Document(language, ())), np.zeros_like(expected))
