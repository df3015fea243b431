import json
import shutil
import stat
import zipfile
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from pathlib import Path

import pytest
from django.apps import apps
from django.contrib.auth.models import Group, Permission
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.core.management import call_command
from django.db import connection

from evaluation.backups import layout, saving
from evaluation.backups.restoring import restore_backup
from evaluation.backups.saving import save_backup
from evaluation.jobs.claims import claim
from evaluation.jobs.control import start_job
from evaluation.models import Checkpoint, Corpus, Rater, Rating, Study
from evaluation.studies.creation import Crowd
from evaluation.studies.exclusions import exclude_rater
from evaluation.studies.places import join_study
from modeling.errors import UserError
from tests.evaluation.studies.building import make_study, rate
from tests.processes import Installation

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def rater(admin_user, settings, tmp_path):
    """Of a site with something in most tables, and every type of column."""
    settings.MEDIA_ROOT = tmp_path / "files"
    crowd = Crowd(open_link=True, release_after=timedelta(days=1, seconds=1))
    study = make_study(setups=5, raters=3, crowd=crowd)
    first, second, third = (join_study(study, name) for name in ("Zoë 🎭", "a\\b", "'\"<"))
    rate(first, range(1, 21), "135")
    rate(second, range(1, 26), "542")
    rate(third, [1])
    exclude_rater(third, reason="Two\nlines", by="admin")
    group = admin_user.groups.create(name="readers")
    group.permissions.add(Permission.objects.get(codename="view_rating"))
    claim(start_job("train", title="Train", corpus=None, chunks=[{"seed": 2**62}]).chunks.get().pk)
    add_checkpoint("checkpoints/old")
    return first


@pytest.fixture
def backup(rater, tmp_path):
    save_backup(tmp_path / "backup.zip")
    return tmp_path / "backup.zip"


def add_checkpoint(folder):
    default_storage.save(f"{folder}/weights", ContentFile(folder.encode()))
    Checkpoint.objects.create(corpus=Corpus.objects.get(), seed=1, folder=folder)


def every_row():
    models = layout.saved_models(apps).items()
    return {label: list(model._base_manager.order_by("pk").values()) for label, model in models}


def start_afresh(settings):
    call_command("flush", interactive=False)
    settings.MEDIA_ROOT = settings.MEDIA_ROOT.with_name("new-files")


def members(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def rewrite(path, changed={}, **manifest):  # noqa: B006
    content = members(path) | changed
    content[layout.MANIFEST] = json.dumps(json.loads(content[layout.MANIFEST]) | manifest)
    with zipfile.ZipFile(path, "w") as archive:
        for name, data in content.items():
            archive.writestr(name, data)


def test_every_row_and_file_comes_back_and_the_study_goes_on(backup, rater, settings):
    before = every_row()
    start_afresh(settings)
    assert "ratings: 46" in str(restore_backup(backup))

    assert every_row() == before
    assert default_storage.open("checkpoints/old/weights").read() == b"checkpoints/old"
    rate(rater, [21])
    assert Rating.objects.count() == 47


def test_a_backup_that_was_unpacked_and_zipped_again_is_the_same(backup, settings, tmp_path):
    before = every_row()
    shutil.unpack_archive(backup, tmp_path / "unpacked" / "My backup")
    again = shutil.make_archive(tmp_path / "again", "zip", tmp_path / "unpacked")
    start_afresh(settings)
    restore_backup(Path(again))
    assert every_row() == before
    assert default_storage.open("checkpoints/old/weights").read() == b"checkpoints/old"


def test_only_its_owner_can_read_it_and_it_holds_no_key_or_session(
    rater, admin_client, settings, tmp_path
):
    save_backup(path := tmp_path / "backup.zip")
    content = b"".join(members(path).values()).decode()
    assert stat.S_IMODE(path.stat().st_mode) == 0o600
    assert rater.token in content
    assert str(settings.SECRET_KEY) not in content
    assert admin_client.session.session_key not in content
    assert sorted(each.name for each in tmp_path.iterdir()) == ["backup.zip", "files"]


def test_it_is_one_moment_and_raters_do_not_wait_for_it(rater, tmp_path, monkeypatch):
    def rate_elsewhere():
        rate(rater, [Rating.objects.filter(rater=rater).count() + 1])
        connection.close()

    def write_rows_and_rate(archive, label, model, write_rows=saving._write_rows):
        table = write_rows(archive, label, model)
        if model in (Study, Rater):
            with ThreadPoolExecutor() as pool:
                pool.submit(rate_elsewhere).result()
        return table

    monkeypatch.setattr(saving, "_write_rows", write_rows_and_rate)
    manifest = save_backup(tmp_path / "backup.zip")
    assert (manifest.tables["evaluation.rating"].rows, Rating.objects.count()) == (46, 48)


def test_a_checkpoint_replaced_meanwhile_is_not_left_without_files(rater, tmp_path, monkeypatch):
    def retrain_first(stored_names=saving._stored_names):
        monkeypatch.undo()
        Checkpoint.objects.get().delete()
        add_checkpoint("checkpoints/new")
        return stored_names()

    monkeypatch.setattr(saving, "_stored_names", retrain_first)
    assert save_backup(tmp_path / "backup.zip").files == ["checkpoints/new/weights"]
    assert b"/new" in members(tmp_path / "backup.zip")["tables/evaluation.checkpoint.jsonl"]


def test_neither_command_replaces_anything(backup, rater):
    rate(rater, [21])
    before = every_row(), backup.read_bytes()
    with pytest.raises(UserError, match="exists already"):
        save_backup(backup)
    with pytest.raises(UserError, match=r"already holds .*ratings"):
        restore_backup(backup)
    assert (every_row(), backup.read_bytes()) == before


def test_files_that_are_there_already_must_be_the_same(backup, settings):
    call_command("flush", interactive=False)
    weights = settings.MEDIA_ROOT / "checkpoints/old/weights"
    weights.write_text("other")
    with pytest.raises(UserError, match="differs"):
        restore_backup(backup)
    assert (weights.read_text(), Rating.objects.count()) == ("other", 0)
    weights.write_text("checkpoints/old")
    restore_backup(backup)
    assert [file.name for file in weights.parent.iterdir()] == ["weights"]


def test_a_backup_from_before_a_migration_is_brought_up_to_date(backup, settings):
    start_afresh(settings)
    migrations = json.loads(members(backup)[layout.MANIFEST])["migrations"]
    rewrite(backup, migrations=migrations | {"auth": "0009_alter_user_last_name_max_length"})
    restore_backup(backup)
    Group.objects.create(name="longer than the 80 characters that were allowed then" * 2)
    call_command("migrate", "--check")
    assert Rating.objects.count() == 46


def test_a_bad_backup_is_explained_and_leaves_nothing_anywhere(backup, settings, tmp_path):
    start_afresh(settings)
    whole, outside = backup.read_bytes(), str(tmp_path / "outside")
    later = dict.fromkeys(layout.APPS, "9999_later")
    for spoil, message in [
        (lambda: backup.write_bytes(whole[:-100]), "damaged"),
        (lambda: backup.write_bytes(whole.replace(b"backup.json", b"sample.json")), "has no"),
        (lambda: rewrite(backup, {"older/backup.json": "{}"}), "2 backups"),
        (lambda: rewrite(backup, format=2), "Upgrade"),
        (lambda: rewrite(backup, migrations=later), "Upgrade"),
        (lambda: rewrite(backup, {"tables/evaluation.rating.jsonl": ""}), "46 rows"),
        (lambda: rewrite(backup, files=["checkpoints/old/weights", "absent"]), "absent"),
        (lambda: rewrite(backup, {"files/../outside": "x"}, files=["../outside"]), "traversal"),
        (lambda: rewrite(backup, {f"files/{outside}": "x"}, files=[outside]), "traversal"),
    ]:
        backup.write_bytes(whole)
        spoil()
        with pytest.raises(UserError, match=message):
            restore_backup(backup)
        assert not Study.objects.exists()
        files = {
            file.relative_to(tmp_path).parts[0] for file in tmp_path.rglob("*") if file.is_file()
        }
        assert files == {"backup.zip", "files"}


def test_a_study_moves_from_sqlite_to_postgresql(backup, empty_postgresql, tmp_path):
    on_sqlite = Installation(tmp_path / "home")
    on_postgresql = Installation(tmp_path / "home", DATABASE_URL=empty_postgresql)
    on_sqlite("restore", backup)

    on_sqlite("backup", tmp_path / "moving.zip")
    assert "ratings: 46" in on_postgresql("restore", tmp_path / "moving.zip").stdout

    report = ("report", "pilot", "--format", "json")
    assert json.loads(on_postgresql(*report).stdout) == json.loads(on_sqlite(*report).stdout)
    on_postgresql("backup", tmp_path / "moved.zip")
    before, after = members(tmp_path / "moving.zip"), members(tmp_path / "moved.zip")
    for table in filter(lambda name: name.startswith("tables/"), before):
        rows = [list(map(json.loads, each[table].splitlines())) for each in (before, after)]
        assert rows[0] == rows[1]


@pytest.mark.parametrize("model", ["evaluation.System", "evaluation.Corpus", "auth.User"])
def test_deleting_anything_else_leaves_a_study_whole(rater, model):
    def of_studies():
        tables = ("study", "studysystem", "item", "place", "rater", "rating", "exclusion")
        return [every_row()[f"evaluation.{table}"] for table in tables]

    before = of_studies()
    assert apps.get_model(model).objects.all().delete()[0]
    assert of_studies() == before
