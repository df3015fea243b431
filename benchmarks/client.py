"""A light HTTP client, so that timings are the server's. It keeps its connection and cookies."""

import gzip
import json
from collections.abc import Mapping
from dataclasses import dataclass
from http.client import HTTPConnection, HTTPException
from typing import Any
from urllib.parse import urlencode

FORM = "application/x-www-form-urlencoded"
JSON = "application/json"


@dataclass(frozen=True)
class Reply:
    text: str
    location: str

    def json(self) -> Any:
        return json.loads(self.text)


class Client:
    def __init__(self, port: int) -> None:
        self.connection = HTTPConnection("127.0.0.1", port, timeout=10)
        self.headers = {"Accept-Encoding": "gzip"}

    def get(self, path: str) -> Reply:
        return self.send(path, None, {})

    def post(self, path: str, fields: Mapping[str, object], accept: str = "text/html") -> Reply:
        return self.send(path, urlencode(fields), {"Content-Type": FORM, "Accept": accept})

    def post_json(self, path: str, content: object) -> Reply:
        return self.send(path, json.dumps(content), {"Content-Type": JSON})

    def send(self, path: str, body: str | None, headers: dict[str, str]) -> Reply:
        self.connection.request("POST" if body else "GET", path, body, self.headers | headers)
        response = self.connection.getresponse()
        content = response.read()
        if response.status >= 400:
            raise HTTPException(f"status {response.status}")
        if response.getheader("Content-Encoding"):
            content = gzip.decompress(content)
        if cookie := response.getheader("Set-Cookie"):
            self.headers["Cookie"] = cookie.partition(";")[0]
        return Reply(content.decode(), response.getheader("Location", ""))
