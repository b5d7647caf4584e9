"""aes label: have a language model label essays' arguments."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from aes.cli.inputs import add_input_options, essays_from
from aes.cli.terminal import tell

_KEYWORDS = ("endpoint", "llm", "shots", "allow_remote", "retries", "timeout", "temperature")


def configure(parser: ArgumentParser) -> None:
    parser.epilog = (
        "The key, if the endpoint needs one, is read from the environment variable OPENAI_API_KEY."
    )
    add_input_options(parser)
    add = parser.add_argument
    add(
        "-o", "--output", type=Path, required=True, metavar="FILE", help="a .jsonl file, to start or carry on"
    )
    add("--endpoint", required=True, metavar="URL", help="of an OpenAI-compatible API, with its /v1")
    add("--llm", required=True, metavar="NAME", help="the model's name at that endpoint")
    add("--allow-remote", action="store_true", help="consent to send the essays off this machine")
    add("--examples", nargs="+", metavar="INPUT", help="labelled essays to show the model (default: none)")
    add("--shots", type=int, metavar="N", help="how many of those each essay gets (default: 3)")
    add("--retries", type=int, metavar="N", help="of a failed request, and of a wrong answer (default: 2)")
    add("--timeout", type=float, metavar="SECONDS", help="to wait for an answer (default: 600)")
    add(
        "--temperature",
        type=float,
        metavar="N",
        help="0 gives the steadiest labels (default: the endpoint's)",
    )


def run(args: Namespace) -> int:
    from aes.files.opening import read_essays
    from aes.labelling.labeller import label
    from aes.languages.wording import Message

    options = {name: vars(args)[name] for name in _KEYWORDS if vars(args)[name] is not None}
    examples = read_essays(args.examples, encoding=args.encoding) if args.examples else None
    essays = essays_from(args)
    done = label(essays, args.output, examples=examples, progress=True, **options)
    ready = len(done.labelled) + len(done.kept)
    tell(Message("labelling.summary", ready=ready, essays=len(essays), kept=len(done.kept)))
    if ready:
        tell(Message("labelling.next", path=args.output))
    if done.failed:
        tell(Message("labelling.try_again", failed=len(done.failed)))
    return int(bool(done.failed))
