"""What can be tried of the Compose file with no container."""

import os
import re
from pathlib import Path

import psycopg
import pytest

from tests import services

COMPOSE = Path(__file__).parents[2] / "deploy" / "compose.yaml"


@pytest.mark.skipif(not os.environ.get("TEST_DATABASE_URL"), reason=".ci/run has PostgreSQL")
def test_postgresql_logs_an_error_without_its_statement_or_row(tmp_path):
    [options] = re.findall(r"command: postgres (.+)", COMPOSE.read_text())
    with services.postgresql(fsync=False) as server, (tmp_path / "log").open("w") as log:
        server.crash()
        server.command += ["-c", "log_min_messages=warning", *options.split()]  # its default
        server.options["stderr"] = log
        server.start()
        with psycopg.connect(server.url) as database:
            database.execute("CREATE TABLE rater (token text UNIQUE)")
            with pytest.raises(psycopg.IntegrityError):
                database.execute("INSERT INTO rater VALUES ('5ecre7'), ('5ecre7')")
    logged = (tmp_path / "log").read_text()
    assert "rater_token_key" in logged
    assert "5ecre7" not in logged
