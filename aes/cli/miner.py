"""aes miner: train an argument miner, or judge one."""

from argparse import ArgumentParser, Namespace
from dataclasses import asdict
from pathlib import Path

from aes.cli.inputs import add_input_options, essays_from
from aes.cli.terminal import tell, terminal_language
from aes.mining.training.settings import PRESETS, Settings

_EVALUATION = "miner_evaluation"
_OPTIONS = {
    "base": (str, "an encoder or decoder-only model: its name on Hugging Face, or a folder"),
    "revision": (str, "of the base (default: its latest, which is then pinned)"),
    "layers": (int, "how many of the base's lower layers to keep (default with --base: all)"),
    "rank": (int, "of the LoRA adapters; 0 freezes the encoder"),
    "reach": (int, "how many components apart a linked pair may be"),
    "lora_dropout": (float, "of the LoRA adapters"),
    "dropout": (float, "of the heads"),
    "token_dropout": (float, "of the essays' tokens; with 0 a frozen encoder reads each essay only once"),
    "learning_rate": (float, "of the LoRA adapters"),
    "head_learning_rate": (float, "of the heads"),
    "negatives": (int, "wrong parents shown for each component (default: all within reach)"),
    "epochs": (int, "passes over the essays"),
    "batch_size": (int, "essays in a batch"),
    "seed": (int, "of all that is random"),
}


def configure(parser: ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action", metavar="train|evaluate", required=True)
    train = actions.add_parser("train", help="train a miner on labelled arguments")
    add_input_options(train)
    add = train.add_argument
    add("-o", "--output", type=Path, required=True, metavar="DIR", help="for the miner")
    add("--start", metavar="builtin|DIR", help="a miner to start from (default: none of the shipped weights)")
    add("--auxiliary", nargs="+", metavar="INPUT", help="more essays, with coarser or noisier labels")
    add(
        "--held-out", nargs="+", metavar="INPUT", help="20 or more other essays, to set rare labels' rates on"
    )
    add("--units", choices=("sentence", "token"), help="what is tagged (default: what the labels need)")
    add("--preset", choices=PRESETS, help="published settings; other options override them")
    add("--device", default="auto", help="cpu, cuda or cuda:N (default: a GPU if there is one)")
    defaults = asdict(Settings())
    for name, (kind, meaning) in _OPTIONS.items():
        default = "" if defaults.get(name) is None else f" (default: {defaults[name]})"
        add(
            f"--{name.replace('_', '-')}",
            type=kind,
            metavar="NAME" if kind is str else "N",
            help=meaning + default,
        )

    evaluate = actions.add_parser("evaluate", help="judge a miner against labelled arguments")
    add_input_options(evaluate)
    add = evaluate.add_argument
    judged = evaluate.add_mutually_exclusive_group().add_argument
    judged("--miner", metavar="DIR", help="(default: the built-in one)")
    judged(
        "--labels", nargs="+", metavar="INPUT", help="judge these labels, as from `aes label`, not a miner"
    )
    add("-o", "--output", type=Path, metavar="DIR", help="for a page and tables, with each label's figures")
    add("--device", default="cpu", help="cpu (default), cuda or cuda:N")


def run(args: Namespace) -> int:
    return _train(args) if args.action == "train" else _evaluate(args)


def _train(args: Namespace) -> int:
    import aes
    from aes.languages.wording import Message

    options = {name: vars(args)[name] for name in (*_OPTIONS, "units") if vars(args)[name] is not None}
    auxiliary, held_out = (
        aes.read_essays(inputs, encoding=args.encoding) if inputs else ()
        for inputs in (args.auxiliary, args.held_out)
    )
    miner = aes.train_miner(
        essays_from(args),
        args.output,
        auxiliary=auxiliary,
        held_out=held_out,
        start=args.start,
        device=args.device,
        **PRESETS.get(args.preset, {}) | options,
    )
    labels = miner.config.labels
    relations = ", ".join([*labels.predicted_relations, *dict.fromkeys(labels.implied_ways.values())])
    tell(
        Message("miner.saved", folder=args.output, components=", ".join(filter(None, labels.components))),
        Message("miner.relations", relations=relations) if relations else Message("miner.no_relations"),
        Message("miner.judge_it"),
    )
    return 0


def _evaluate(args: Namespace) -> int:
    import aes
    from aes.files.replacement import check_folder
    from aes.languages.wording import Message, wording
    from aes.pages import Page, Section, Table

    essays = essays_from(args)
    if args.output:
        check_folder(args.output, _EVALUATION)
    if args.labels:
        result = aes.evaluate_labels(essays, aes.read_essays(args.labels, encoding=args.encoding))
    else:
        result = aes.evaluate_miner(essays, args.miner, args.device)
    print(result.summary.round(1).to_string(index=False, na_rep=""))
    if args.output:
        language = terminal_language()
        words, headings = (wording(language, "miner")[part] for part in ("page", "headings"))
        sections = [
            Section(words[name], [Table(name, frame.round(1), words["caption"], headings)])
            for name, frame in {"summary": result.summary, "labels": result.by_label}.items()
        ]
        page = Page(words["title"], sections, language=language, kind=_EVALUATION)
        tell(Message("terminal.open", path=page.write(args.output)))
    return 0
