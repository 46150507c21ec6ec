"""Who may see the pages and who may write: neither other sites nor other users of the machine.

The printed token is traded for a cookie. A browser sends cookies to every port of a host, and so
to another user's server too. Hence the pages lie in a folder with a random name, and the cookie
is sent only there.
"""

import ipaddress
import secrets
import socket
from urllib.parse import quote, urlencode, urlsplit

from flask import abort, make_response, redirect, render_template, request
from werkzeug.wrappers import Response

COOKIE = "wsddb"
PUBLIC = {"static", "reader_file"}  # the locked page needs them, and they hold no data
READ_ONLY = "These pages are read-only. To add or correct, start wsddb serve on your own machine."

_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; "
    "img-src 'self'; connect-src 'self'; form-action 'self'; base-uri 'none'; "
    "frame-ancestors 'none'",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",  # "no-referrer" would also blank our own forms' Origin
    "X-Content-Type-Options": "nosniff",
}


def _address(host: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(host)
    except ValueError:
        return None


def is_loopback(host: str) -> bool:
    address = _address(host)
    return address.is_loopback if address else host.lower() == "localhost"


def _same(given: str, secret: str) -> bool:
    return secrets.compare_digest(given.encode(errors="replace"), secret.encode())


class Guard:
    def __init__(self, host: str) -> None:
        self.token, self.form_token = secrets.token_urlsafe(24), secrets.token_urlsafe(24)
        self.folder = f"/{secrets.token_hex(8)}/"
        self.read_only = not is_loopback(host)
        machine = socket.gethostname().lower()
        self._names = {host.lower(), machine, f"{machine}.local"}

    def check(self) -> Response | None:
        """An answer to give in place of the page, or None if the request may go on."""
        if not self._is_our_host():
            return _plain("This server does not answer to that name. Use the printed address.", 400)
        foreign = request.headers.get("Sec-Fetch-Site") in {"cross-site", "same-site"}
        if foreign and request.headers.get("Sec-Fetch-Dest") != "document":
            return _plain("Other sites may link to these pages, but not load them.", 403)
        if request.endpoint in PUBLIC:
            return None
        reading = request.method in {"GET", "HEAD"}
        if reading and _same(request.args.get("token", ""), self.token):
            return self._unlock()
        known = any(_same(each, self.token) for each in request.cookies.getlist(COOKIE))
        if not known or not request.path.startswith(self.folder):
            return make_response(render_template("locked.html"), 403)
        if not reading:
            self._check_write()
        return None

    def _is_our_host(self) -> bool:
        """A site that has pointed its own name at this machine still sends that name."""
        try:
            host = urlsplit(f"//{request.headers.get('Host', '')}").hostname or ""
        except ValueError:
            return False
        outside = _address(host) is not None or host in self._names
        return is_loopback(host) or (self.read_only and outside)

    def _unlock(self) -> Response:
        """Go on to the same view, whichever server's folder its address names."""
        view = quote(request.path.lstrip("/").partition("/")[2])
        query = urlencode([each for each in request.args.items(multi=True) if each[0] != "token"])
        response = redirect(f"{self.folder}{view}{query and '?'}{query}", 303)
        response.set_cookie(COOKIE, self.token, path=self.folder, httponly=True, samesite="Lax")
        return response

    def _check_write(self) -> None:
        if self.read_only:
            abort(403, READ_ONLY)
        own = f"{request.scheme}://{request.headers['Host']}"
        if request.headers.get("Origin", own) != own or not _same(
            request.form.get("form_token", ""), self.form_token
        ):
            abort(403, "That form was not from these pages. Open its page again, and resend it.")


def _plain(message: str, status: int) -> Response:
    return Response(message, status, mimetype="text/plain")


def add_headers(response: Response) -> Response:
    response.headers.update(_HEADERS)
    # Counts must be fresh after Back, and a corpus must not linger in the browser's cache.
    response.headers.setdefault("Cache-Control", "no-store")
    return response
