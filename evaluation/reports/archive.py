"""A study as one anonymous zip, from which every number can be computed again."""

import io
import zipfile
import zlib
from collections.abc import Mapping
from dataclasses import dataclass

from pydantic import ConfigDict, TypeAdapter, ValidationError

from evaluation.analysis.scores import Scale
from evaluation.protocol.drawing import MOST_SYSTEMS
from evaluation.protocol.wording import SCALE
from evaluation.reports.record import Record
from modeling.errors import UserError
from modeling.tables.sources import Source, load

# Raise this when a field of `Record` changes, and keep reading the older formats.
FORMAT = 1
RECORD = "study.json"
# The largest study, of two million ratings, takes about 170 MB.
MOST_BYTES = 250_000_000


@dataclass(frozen=True)
class _Header:
    format: int


@dataclass(frozen=True)
class _Stored(_Header):
    __pydantic_config__ = ConfigDict(allow_inf_nan=False)

    record: Record


def write_archive(record: Record, extras: Mapping[str, bytes]) -> bytes:
    """`extras` are for people and other tools: only study.json is ever read back."""
    files = {RECORD: TypeAdapter(_Stored).dump_json(_Stored(FORMAT, record)), **extras}
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, data in files.items():
            member = zipfile.ZipInfo(name)  # undated, so that the same study gives the same bytes
            member.external_attr = 0o644 << 16
            archive.writestr(member, data, zipfile.ZIP_DEFLATED)
    return content.getvalue()


def read_archive(source: Source) -> Record:
    """Reads one member into memory, so no name in the zip ever becomes a path."""
    file = load(source)
    try:
        with zipfile.ZipFile(io.BytesIO(file.content)) as archive:
            member = archive.getinfo(RECORD)
            if member.file_size > MOST_BYTES:
                raise UserError(
                    f"{file.name} unpacks to over the limit of {MOST_BYTES / 1e6:g} MB."
                )
            if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise UserError(f"{file.name} is compressed in a way that HumorLab does not use.")
            with archive.open(member) as stream:
                # Bounded by the stated size, in case that is a lie.
                text = stream.read(member.file_size)
        if (found := TypeAdapter(_Header).validate_json(text).format) != FORMAT:
            raise UserError(
                f"{file.name} has format {found}, and this HumorLab reads format {FORMAT}. "
                "Upgrade HumorLab."
            )
        record = TypeAdapter(_Stored).validate_json(text).record
    except KeyError as error:
        raise UserError(
            f"{file.name} has no {RECORD}, so it is not a zip from `humorlab export_study`."
        ) from error
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise UserError(f"{file.name} is damaged, or not a zip: {error}.") from error
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"]))
        raise UserError(
            f"{file.name}: {RECORD} is damaged at {place!r}: {first['msg']}."
        ) from error
    if fault := _fault(record):
        raise UserError(f"{file.name}: {RECORD} is damaged: {fault}.")
    return record


def _fault(record: Record) -> str | None:
    """What the types cannot say: how the parts must fit together."""
    study, ratings, scale = record.study, record.ratings, record.scale
    if study is None or not study.systems:
        return "it describes no study"
    systems = {system.name for system in study.systems}
    items = {(p.setup, p.system) for p in record.punchlines}
    references = {(p.setup, p.reference) for p in record.punchlines}
    scores = {rating.scores for rating in ratings}
    faults = {
        "its scale is not a study's": scale != Scale(SCALE[0], SCALE[-1]),
        "it has too many systems": len(systems) > MOST_SYSTEMS,
        "its criteria are not the study's": (
            record.criteria != [criterion.name for criterion in study.wording.criteria]
        ),
        "the main comparison is not of two of its systems": (
            record.comparison and len(systems.intersection(record.comparison)) != 2
        ),
        "not every system has one punchline for each set-up": (
            items != {(setup, system) for setup, _ in references for system in systems}
            or not len(record.punchlines) == len(items) == len(references) * len(systems)
        ),
        "a rating is of no item": any((r.setup, r.system) not in items for r in ratings),
        "a rating is there twice": len({r[:3] for r in ratings}) < len(ratings),
        "a rating lacks a criterion": any(len(given) != len(record.criteria) for given in scores),
        "a score is off the scale": any(
            score is not None and not scale.low <= score <= scale.high
            for given in scores
            for score in given
        ),
    }
    return next((fault for fault, found in faults.items() if found), None)
