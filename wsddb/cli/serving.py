"""The command that opens a database in the browser."""

import gc
import html
import os
import sys
import tempfile
import threading
from pathlib import Path
from typing import Annotated

from typer import Option

from wsddb.cli import shared_options as o
from wsddb.cli.output import progress, write


def serve(
    host: Annotated[
        str,
        Option(metavar="ADDRESS", help="Any but this machine's loopback address is read-only."),
    ] = "127.0.0.1",
    port: Annotated[
        int | None,
        Option(min=0, max=65535, metavar="N", help="By default 8741, or if that is taken any."),
    ] = None,
    no_browser: Annotated[
        bool, Option("--no-browser", help="Only print the address. Do not open it.")
    ] = False,
    db: o.Db = None,
) -> None:
    """Explore and correct the database in your browser, until Ctrl-C.

    Example: wsddb serve --db novels.db
    """
    from wsddb.web.server import Server

    try:
        server = Server(db, host, port, progress)
    finally:
        progress.stop()
    gc.freeze()  # the collector would walk the models in the middle of a page
    how = " read-only" * server.site.guard.read_only
    progress.note(f"Serving {server.site.db.location}{how}. Ctrl-C stops. Open this address:")
    write([f"{server.address}\n"])
    with tempfile.TemporaryDirectory(prefix="wsddb-") as folder:
        if not no_browser and _has_screen():
            _open_privately(server.address, Path(folder))
        server.run()


def _has_screen() -> bool:
    """Without one, a text browser would be started, and take over the terminal."""
    windows = sys.platform in {"win32", "darwin"} or {"DISPLAY", "WAYLAND_DISPLAY"} & {*os.environ}
    return bool(windows) and sys.stdout.isatty()


def _open_privately(address: str, folder: Path) -> None:
    """By way of a file, since other users can see the arguments that a browser is started with."""
    import webbrowser

    page = folder / "open.html"
    page.write_text(f'<meta http-equiv="refresh" content="0; url={html.escape(address)}">', "utf-8")
    threading.Thread(target=webbrowser.open, args=[page.as_uri()], daemon=True).start()
