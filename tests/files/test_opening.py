"""What the public functions take."""

from itertools import count

import pandas as pd
import pytest

import aes
from aes.files.opening import as_essays, index_of


def test_an_endless_iterator_of_essays_still_streams():
    essays = iter(as_essays(aes.Essay(str(number), "Hi.") for number in count()))
    assert [next(essays).id, next(essays).id] == ["0", "1"]


def test_paths_frames_and_series_give_the_same_texts(tmp_path):
    (path := tmp_path / "a.csv").write_text("text\nYes.\nNo.\n")
    frame = pd.read_csv(path)
    for given in path, str(path), [path], tmp_path.glob("*.csv"), frame, frame.text.rename("mine"):
        assert [essay.text for essay in as_essays(given)] == ["Yes.", "No."]


@pytest.mark.parametrize("text", ["Cars are bad.", "我们应该多读书。", "word " * 2000])
def test_texts_given_as_paths_are_named_as_such(text):
    with pytest.raises(aes.AesError, match="is a text, but a string is taken for a path"):
        as_essays([text])


def test_the_index_follows_the_rows_that_are_picked():
    frame = pd.DataFrame({"text": ["A.", "Total", "C."], "split": ["a", "a", "b"]}, index=[9, 4, 7])
    assert list(index_of(aes.read_essays(frame, where="split=a"))) == [9, 4]
    assert index_of([aes.Essay("1", "A.")]) is None


def test_scores_line_up_with_a_sampled_frame(example_essays):
    frame = pd.DataFrame({"text": [example_essays[0].text, "", example_essays[1].text]}, index=[2, 0, 1])
    assert list(frame.assign(status=aes.score(frame).status).status) == ["scored", "blank", "scored"]
    assert list(aes.score(frame.text).index) == [2, 0, 1]
