"""The sample Caddyfile, in front of `serve`, with a certificate from an authority of its own."""

import shutil
import ssl
import subprocess
from contextlib import contextmanager
from pathlib import Path

import httpx
import pytest
from bs4 import BeautifulSoup

from tests.evaluation.studies.building import answer, make_study
from tests.processes import free_port, wait_until
from tests.services import is_open

SAMPLE = Path(__file__).parents[2] / "deploy" / "Caddyfile"
ON_LOOPBACK_ONLY = """
default_bind 127.0.0.1
admin off
local_certs
skip_install_trust
auto_https disable_redirects
"""


@contextmanager
def proxy(folder, port, upstream):
    """A client of the proxy, whose log goes to proxy.log."""
    (folder / "Caddyfile").write_text(SAMPLE.read_text().replace("\n{\n", "\n{" + ON_LOOPBACK_ONLY))
    url = f"https://localhost:{port}"
    settings = {"HUMORLAB_URL": url, "HUMORLAB_UPSTREAM": f"127.0.0.1:{upstream}", "HOME": folder}
    with (folder / "proxy.log").open("w") as log:
        caddy = subprocess.Popen(
            [shutil.which("caddy"), "run"], cwd=folder, env=settings, stderr=log
        )
    try:
        wait_until(lambda: caddy.poll() or (is_open(port) and any(folder.rglob("localhost.crt"))))
        assert caddy.poll() is None, (folder / "proxy.log").read_text()
        trust = ssl.create_default_context(cafile=next(folder.rglob("root.crt")))
        transport = httpx.HTTPTransport(verify=trust, retries=5)
        with httpx.Client(base_url=url, transport=transport, timeout=60) as client:
            yield client
    finally:
        caddy.terminate()
        caddy.wait()


@pytest.mark.skipif(not shutil.which("caddy"), reason="Caddy is not installed")
def test_staff_log_in_and_raters_rate_over_https_and_no_log_holds_a_link(
    site, admin_user, tmp_path, settings
):
    settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.PBKDF2PasswordHasher"]
    admin_user.set_password("password")
    admin_user.save()
    rater = make_study(setups=5).raters.first()
    link, port, upstream = f"/r/{rater.token}/", free_port(), free_port()
    url = f"https://localhost:{port}"
    site.environment |= {"HUMORLAB_URL": url, "HUMORLAB_LOG_LEVEL": "info"}

    with proxy(tmp_path, port, upstream) as client:
        client.headers.update({"Referer": url + link, "Origin": url})
        with site.serving(upstream, stderr=subprocess.PIPE) as server:
            form = BeautifulSoup(client.get("/login/").text, "html.parser")
            fields = {
                field["name"]: field.get("value", "") for field in form("input", type="hidden")
            }
            login = client.post(
                "/login/", data=fields | {"username": "admin", "password": "password"}
            )
            assert client.get(login.headers["Location"]).status_code == 200
            assert all(cookie.secure for cookie in client.cookies.jar)
            assert "max-age" in login.headers["Strict-Transport-Security"]

            client.cookies.clear()
            client.post(link, data={"consent": "on"})
            assert client.post(link, data=answer(rater, 1)).headers["Location"] == link
            padded = answer(rater, 2) | {"x": "x" * 200_000}
            assert client.post(link, data=padded).status_code == 413
            for mangled in (link[:-1], f"{link}nothing/", link[2:], f"{link}?PROLIFIC_PID=p-42"):
                client.get(mangled)
            server.terminate()
            site_log = server.communicate()[1]
        assert client.get(link).status_code == 502

    proxy_log = (tmp_path / "proxy.log").read_text()
    assert rater.ratings.count() == 1
    assert "POST /r/[private] 302" in site_log
    assert "http.log.access" in proxy_log
    assert "http.log.error" in proxy_log
    for secret in (rater.token, "p-42"):
        assert secret not in site_log + proxy_log
