"""aes app: mark a class in the browser."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from aes.cli.terminal import tell

DEFAULT_FOLDER = "~/aes-marking"


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "folder",
        nargs="?",
        default=DEFAULT_FOLDER,
        metavar="FOLDER",
        help="where your work is kept (default: %(default)s)",
    )
    add("--port", type=int, metavar="N", help="the port on this machine (default: a free one)")
    add("--no-browser", action="store_true", help="only print the address")


def run(args: Namespace) -> int:
    import signal
    import threading
    import webbrowser

    from aes.app.server import serve
    from aes.languages.wording import Message

    folder = Path(args.folder).expanduser().absolute()

    def announce(address: str) -> None:
        tell(Message("app.start.open", folder=folder))
        print(address, flush=True)
        if not args.no_browser:
            # Opening a browser can last as long as the browser does.
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()

    signal.signal(signal.SIGTERM, signal.default_int_handler)  # It then stops as it does for Ctrl-C.
    serve(folder, args.port, announce)
    return 0
