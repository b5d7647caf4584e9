import json
from collections import Counter
from dataclasses import replace
from itertools import cycle

import numpy as np
import pytest
import torch
from tokenizers import Tokenizer, models, pre_tokenizers
from transformers import BertConfig, BertModel, PreTrainedTokenizerFast

import aes
from aes import AesError, Argument, Essay, Miner
from aes.cli import main
from aes.core.argument import Component, Relation
from aes.languages.preparation import prepare
from aes.mining.labelled import labelled
from aes.mining.model.network import Context
from aes.mining.training import loop, trainer
from aes.mining.training.calibration import calibrate
from aes.mining.training.examples import link_targets, make_example
from aes.mining.training.frozen import FrozenStates
from aes.mining.training.objective import Objective

pytestmark = pytest.mark.slow
SMALL = {"width": 32, "rank": 2, "batch_size": 2, "device": "cpu"}
OVERFIT = {"dropout": 0, "token_dropout": 0, "unparagraphed_share": 0, "head_learning_rate": 6e-3}


def essay(subject, thesis_last):
    parts = [
        ("claim", f"One reason is that {subject} is cheap. "),
        ("anecdote", f"My aunt tried {subject}. It cost her nothing.\n\n"),
        ("claim", "But some people say that it is slow.\n\n"),
    ]
    parts.insert(3 if thesis_last else 0, ("major_claim", f"I think we should all try {subject}.\n\n"))
    edges = np.cumsum([0, *(len(text) for _, text in parts)]).tolist()
    components = [
        Component(start, start + len(text.strip()), kind)
        for start, (kind, text) in zip(edges, parts, strict=False)
    ]
    thesis, claim, story, objection = (3, 0, 1, 2) if thesis_last else range(4)
    relations = (
        Relation(claim, thesis, ("positive",)),
        Relation(story, claim, ("positive", "example")),
        Relation(objection, thesis, ("negative",)),
        Relation(claim, objection, ("contrast",)),
    )
    return Essay(
        subject, "".join(text for _, text in parts), argument=Argument((), tuple(components), relations)
    )


ESSAYS = [essay("walking", False), essay("rowing", True)]


@pytest.fixture(scope="module", autouse=True)
def one_thread():
    torch.set_num_threads(1)


@pytest.fixture(scope="module")
def base(tmp_path_factory):
    """A tiny encoder with random weights, in a folder."""
    folder = tmp_path_factory.mktemp("base")
    words = ["[UNK]", "[CLS]", "[SEP]", *sorted({word.strip(".") for e in ESSAYS for word in e.text.split()})]
    tokenizer = Tokenizer(models.WordLevel({word: n for n, word in enumerate(words)}, "[UNK]"))
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    PreTrainedTokenizerFast(tokenizer_object=tokenizer, cls_token="[CLS]", sep_token="[SEP]").save_pretrained(
        folder
    )
    torch.manual_seed(0)
    sizes = {"hidden_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 32}
    BertModel(BertConfig(vocab_size=len(words), **sizes)).save_pretrained(folder)
    return str(folder)


@pytest.fixture(scope="module")
def learned(base, tmp_path_factory):
    return aes.train_miner(
        ESSAYS, tmp_path_factory.mktemp("out") / "miner", base=base, epochs=120, **SMALL | OVERFIT
    )


def f1(essays, miner):
    return aes.evaluate_miner(essays, miner).summary.set_index("measure")["f1"]


def test_it_learns_a_tiny_set_and_predicts_it_after_loading(learned):
    figures = f1(ESSAYS, learned.folder)
    assert figures["component"] == figures["relation"] == figures["relation_on_true_components"] == 100
    assert "graphs.json" in learned.config.checksums


def test_an_interrupted_run_carries_on_to_the_same_weights(base, tmp_path, monkeypatch):
    monkeypatch.setattr(trainer, "export_graphs", lambda *_: None)
    options = {"base": base, "epochs": 6, **SMALL}
    unbroken = aes.train_miner(ESSAYS, tmp_path / "unbroken", **options)

    monkeypatch.setattr(loop, "CHECKPOINT_SECONDS", 0)
    forward, steps = Objective.forward, []

    def counted(*arguments):
        steps.append(1)
        if len(steps) == 4:
            raise KeyboardInterrupt
        return forward(*arguments)

    monkeypatch.setattr(Objective, "forward", counted)
    with pytest.raises(KeyboardInterrupt):
        aes.train_miner(ESSAYS, tmp_path / "resumed", **options)
    assert not (tmp_path / "resumed").exists()
    with pytest.raises(AesError, match="other essays or settings"):
        aes.train_miner(ESSAYS[:1], tmp_path / "resumed", **options)
    resumed = aes.train_miner(ESSAYS, tmp_path / "resumed", **options)
    assert len(steps) == 6 + 1
    assert resumed.config.checksums == unbroken.config.checksums
    assert not (tmp_path / "resumed.checkpoint").exists()


def test_clause_level_labels_come_from_the_data(base, tmp_path):
    text = "Well, walking is cheap, because it cost her nothing.\n\nSo I think we should all try walking."
    quoted = {
        "Claim": "walking is cheap",
        "Premise": "it cost her nothing",
        "MajorClaim": "we should all try walking",
    }
    components = tuple(
        Component(text.index(words), text.index(words) + len(words), kind) for kind, words in quoted.items()
    )
    essays = [Essay("1", text, argument=Argument((), components, (Relation(1, 0, ("supports",)),)))]
    miner = aes.train_miner(
        essays, tmp_path / "miner", auxiliary=ESSAYS, base=base, epochs=150, **SMALL | OVERFIT
    )
    (prepared,) = labelled(essays)
    found = miner.mine(prepared.document, text).argument
    assert {c.type: text[c.start : c.end] for c in found.components} == quoted
    assert [(link.source, link.target, link.types) for link in found.relations] == [(1, 0, ("supports",))]


@pytest.mark.parametrize("types", [("Claim",), ("Claim", "Premise"), ("Claim", "Premise", "Rebuttal")])
def test_clauses_are_typed_without_the_tagger_however_many_types_there_are(types, base, tmp_path):
    clauses = ["walking is cheap", "it cost her nothing", "some people say that it is slow"]
    text = f"Well, {clauses[0]}, because {clauses[1]}. But {clauses[2]}."
    components = tuple(
        Component(text.index(words), text.index(words) + len(words), kind)
        for words, kind in zip(clauses, cycle(types))
    )
    essays = [Essay("1", text, argument=Argument((), components))] * 4
    untaught = {"epochs": 1, "learning_rate": 0, "head_learning_rate": 0}
    miner = aes.train_miner(essays, tmp_path / "miner", base=base, **SMALL | untaught)
    assert "graphs.json" in miner.config.checksums
    assert f1(essays, miner)["type_on_true_spans"] == 100


def test_a_frozen_base_reads_each_window_once_and_gives_what_it_would_have(base, tmp_path, monkeypatch):
    read, windows = FrozenStates._read, []
    monkeypatch.setattr(FrozenStates, "_read", lambda *given: windows.append(given[1]) or read(*given))
    options = SMALL | OVERFIT | {"rank": 0, "shuffled_share": 0, "window": 24}
    miner = aes.train_miner(ESSAYS, tmp_path / "miner", base=base, epochs=120, **options)
    assert len(ESSAYS) < len(windows) == len(set(windows))
    figures = f1(ESSAYS, miner)
    assert figures["component"] == figures["relation"] == 100


def test_a_padded_batch_is_read_as_its_essays_are_alone():
    context, states = Context(8, dropout=0), torch.randn(2, 5, 8)
    together = context(states, torch.tensor([3, 5]))
    torch.testing.assert_close(together[:1, :3], context(states[:1, :3], None))
    torch.testing.assert_close(together[1:], context(states[1:], None))


def test_ceamc_trains_from_a_shipped_miner_and_gives_components_only(tmp_path, capsys):
    sentences = {
        "我们应当坚持读书。": "中心论点",
        "孔子说：“学而时习之。”": "名人名言",
        "读书使人明理。": "阐述",
    }
    record = {
        "essay_ID": 1,
        "title": "读书",
        "sents": [{"sentText": t, "fine_sent_type": k} for t, k in sentences.items()],
    }
    (corpus := tmp_path / "ceamc.json").write_text(json.dumps([record]))
    assert (
        main(
            ["miner", "train", str(corpus), "-o", str(tmp_path / "m"), "--start", "builtin", "--epochs", "1"]
        )
        == 0
    )
    assert Miner.load(tmp_path / "m").config.training["started_from"] == Miner.builtin("zh").fingerprint
    assert (
        main(["miner", "evaluate", str(corpus), "--miner", str(tmp_path / "m"), "-o", str(tmp_path / "page")])
        == 0
    )
    printed = capsys.readouterr().out
    assert "component" in printed and "relation" not in printed
    assert "quotation" in (tmp_path / "page" / "labels.csv").read_text("utf-8-sig")


@pytest.mark.downloads
def test_a_real_decoder_with_the_published_settings(examples, tmp_path):
    words = ["miner", "train", str(examples / "brat"), "-o", str(tmp_path / "m"), "--preset", "ren2025"]
    assert (
        main(
            [*words, "--base", "distilbert/distilgpt2", "--layers", "1", "--epochs", "1", "--negatives", "3"]
        )
        == 0
    )
    miner = Miner.load(tmp_path / "m")
    architecture, training = miner.config.architecture, miner.config.training
    assert (architecture.rank, architecture.reach, architecture.units, len(architecture.revision)) == (
        8,
        15,
        "token",
        40,
    )
    assert [training[name] for name in ("lora_dropout", "learning_rate", "batch_size", "negatives")] == [
        0.1,
        5e-5,
        2,
        3,
    ]
    assert f1(aes.read_essays(examples / "brat"), miner)["identification"] > 0
    text = "Well, it is what we have."
    (sentence,) = miner.input_builder.cut(prepare(text, "en"), text)
    assert list(sentence.tokens[:-1]) == list(miner.input_builder.tokens(text))


def test_each_component_is_shown_its_parent_and_so_many_wrong_ones(learned):
    example = make_example(labelled(ESSAYS)[0], learned.input_builder, [])
    inputs = learned.input_builder.assemble(example.sentences)
    story = 2  # any of the three assertions could be its parent
    for negatives, shown in ((None, 4), (1, 3)):
        targets = link_targets(example, inputs, learned.input_builder, negatives, np.random.default_rng(0))
        assert targets.shown[story].sum() == shown and targets.shown[story, targets.parent_slot[story]]


def test_calibration_raises_a_label_that_is_given_too_rarely(examples):
    miner = Miner.builtin("en")
    essays = labelled(aes.read_essays(examples / "class.csv"), need_labels=False)
    readings = [miner.read(essay.document, essay.text) for essay in essays]

    def count(config):
        return Counter(
            c.type for reading in readings for c in replace(reading, config=config).argument().components
        )

    assert (
        count(calibrate(miner.config, labelled(ESSAYS) * 20, readings))["anecdote"]
        > count(miner.config)["anecdote"]
    )


@pytest.mark.parametrize(
    ("essays", "options", "message"),
    [
        ([], {}, "no essay"),
        ([Essay("1", "It is what we have.")], {}, "has no labels"),
        ([ESSAYS[0], replace(ESSAYS[1], language="zh")], {}, "one language"),
        (ESSAYS, {"epochs": 0}, "epochs cannot be 0"),
        (ESSAYS, {"speed": 1}, "no training option 'speed'"),
        (ESSAYS, {"start": "builtin", "rank": 1}, "fixes rank"),
    ],
)
def test_a_wrong_call_names_its_cause(essays, options, message, tmp_path):
    with pytest.raises(AesError, match=message):
        aes.train_miner(essays, tmp_path / "miner", **options)


def test_a_miner_is_not_judged_on_labels_that_it_cannot_give(examples):
    with pytest.raises(AesError, match="Claim, MajorClaim, Premise"):
        aes.evaluate_miner(aes.read_essays(examples / "brat"))
