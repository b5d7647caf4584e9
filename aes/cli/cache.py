"""aes cache"""

from argparse import ArgumentParser, Namespace


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "action", nargs="?", choices=("show", "clear"), default="show", help="(default: show)"
    )
    parser.epilog = "The environment variable AES_CACHE_DIR chooses another folder."


def run(args: Namespace) -> int:
    from aes.pipeline.cache import Cache

    cache = Cache()
    if args.action == "clear":
        cache.clear()
    print(cache.folder)
    for section, (entries, size) in cache.usage().items():
        print(f"  {section}: {entries:,} entries, {size / 1e6:,.1f} MB")
    return 0
