"""aes cache: show or empty the cache."""

from argparse import ArgumentParser, Namespace

from aes.cli.terminal import terminal_language


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "action", nargs="?", choices=("show", "clear"), default="show", help="(default: show)"
    )
    parser.epilog = "The environment variable AES_CACHE_DIR chooses another folder."


def run(args: Namespace) -> int:
    from aes.languages.wording import say
    from aes.pipeline.cache import Cache

    cache = Cache()
    if args.action == "clear":
        cache.clear()
    print(cache.folder)
    for section, (entries, size) in cache.usage().items():
        usage = {"section": section, "entries": entries, "megabytes": size / 1e6}
        print(say(terminal_language(), "running.cache_usage", **usage))
    return 0
