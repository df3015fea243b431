"""Creating a study: a draft that stores nothing, and then storing that draft."""

import secrets
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace
from datetime import timedelta

from django.core.exceptions import ValidationError
from django.core.validators import URLValidator
from django.db import IntegrityError, transaction

from evaluation.bulk import prepare_insert
from evaluation.models import Corpus, Item, Place, Rater, Split, Study, StudySystem
from evaluation.models.studies import new_token
from evaluation.names import clean_name
from evaluation.protocol.drawing import Draw, DrawnItem, DrawOptions, draw
from evaluation.protocol.wording import Wording
from evaluation.studies import sources
from modeling.corpus.offensive import flag_offensive
from modeling.errors import UserError

PAPER_COMPARISON = ("knowledge", "transformer")
MINUTES_IN_A_YEAR = 365 * 24 * 60  # The longest wait before a place is released.
SEED_BITS = 53  # The most that a JSON reader is sure to keep exactly.


@dataclass(frozen=True, kw_only=True)
class Crowd:
    open_link: bool = False
    completion_code: str = ""
    completion_url: str = ""
    release_after: timedelta | None = None

    def __post_init__(self) -> None:
        if self.release_after is not None and not self.open_link:
            raise UserError("--release-after needs --open-link, by which newcomers arrive.")
        try:
            if self.completion_url:
                URLValidator(["http", "https"])(self.completion_url)
        except ValidationError:
            raise UserError(
                f"The completion URL must be a whole web address, not {self.completion_url!r}."
            ) from None


@dataclass(frozen=True, kw_only=True)
class StudyRequest:
    name: str
    corpus: str
    systems: Sequence[str] = ()
    compare: tuple[str, str] | None = None
    seed: int | None = None
    simulated: bool = False
    options: DrawOptions = field(default_factory=DrawOptions)
    wording: Wording = field(default_factory=Wording)
    crowd: Crowd = field(default_factory=Crowd)


@dataclass(frozen=True)
class Draft:
    request: StudyRequest
    seed: int
    systems: list[StudySystem]
    comparison: tuple[str, str] | None
    draw: Draw


def create_study(request: StudyRequest) -> Study:
    return store_study(draft_study(request))


def draft_study(request: StudyRequest) -> Draft:
    """Draw and audit a study. The same request with the draft's seed gives the same draft."""
    request = replace(request, name=clean_name(request.name, "study"))
    _require_unused(request.name)
    corpus = Corpus.named(request.corpus)
    systems = sources.choose_systems(corpus, request.systems)
    comparison = _comparison(request.compare, systems)
    seed = secrets.randbits(SEED_BITS) if request.seed is None else request.seed
    training = corpus.jokes.filter(split=Split.TRAIN).values_list("punchline", flat=True)
    drawn = draw(
        sources.candidates(corpus, systems),
        systems,
        request.options,
        seed=seed,
        training_punchlines=training.iterator(),
        flag_offensive=flag_offensive,
    )
    frozen = sources.freeze_systems(corpus, systems, {item.joke.key for item in drawn.items})
    return Draft(request, seed, frozen, comparison, drawn)


def store_study(draft: Draft) -> Study:
    # Everything is built first, since raters of other studies wait while SQLite is written to.
    study = _study(draft)
    triples = sources.triples_of(study.corpus_name, {item.joke.key for item in draft.draw.items})
    items = [_item(study, drawn, triples.pop(drawn.joke.key, [])) for drawn in draft.draw.items]
    places = [
        Place(
            study=study,
            number=number,
            practice=[items[index].id for index in drawn.practice],
            batches=[[items[index].id for index in batch] for batch in drawn.batches],
            size=draft.request.options.items_each(len(draft.systems)),
        )
        for number, drawn in enumerate(draft.draw.places, 1)
    ]
    invited = [] if study.join_token else places
    raters = [Rater(study=study, place=place, number=place.number) for place in invited]
    insert_items = prepare_insert(Item, items)
    insert_places = prepare_insert(Place, places)
    insert_raters = prepare_insert(Rater, raters)
    try:
        with transaction.atomic():
            study.save()
            for system in draft.systems:
                system.study = study
            StudySystem.objects.bulk_create(draft.systems)
            insert_items()
            insert_places()
            for place, pk in zip(places, study.places.values_list("pk", flat=True), strict=True):
                place.pk = pk
            insert_raters()
    except IntegrityError:
        _require_unused(study.name)
        raise
    return study


def _require_unused(name: str) -> None:
    if Study.objects.filter(name=name).exists():
        raise UserError(
            f"There is already a study named {name!r}. Choose another name; "
            "`humorlab manage_study` prints a study's links again."
        )


def _comparison(named: tuple[str, str] | None, systems: list[str]) -> tuple[str, str] | None:
    if named is None:
        return PAPER_COMPARISON if set(PAPER_COMPARISON) <= set(systems) else None
    if len(set(named) & set(systems)) != 2:
        raise UserError(
            f"The main comparison needs two different systems of the study "
            f"({', '.join(systems)}), not {named[0]!r} and {named[1]!r}."
        )
    return named


def _study(draft: Draft) -> Study:
    request, (compare_a, compare_b) = draft.request, draft.comparison or ("", "")
    return Study(
        name=request.name,
        simulated=request.simulated,
        corpus_name=request.corpus,
        design=request.options.design,
        setups=request.options.setups,
        seed=draft.seed,
        only_linked=request.options.only_linked,
        case_folded=draft.draw.case_folded,
        compare_a=compare_a,
        compare_b=compare_b,
        screening_record=asdict(draft.draw.screening),
        audit_record=asdict(draft.draw.audit),
        criteria_records=[asdict(criterion) for criterion in request.wording.criteria],
        instructions=request.wording.instructions,
        consent=request.wording.consent,
        join_token=new_token() if request.crowd.open_link else None,
        completion_code=request.crowd.completion_code,
        completion_url=request.crowd.completion_url,
        release_after=request.crowd.release_after,
    )


def _item(study: Study, drawn: DrawnItem, triples: list[list[str]]) -> Item:
    return Item(
        study=study,
        role=drawn.role,
        joke_key=drawn.joke.key,
        system=drawn.system,
        setup=drawn.setup,
        punchline=drawn.punchline,
        raw_setup=drawn.joke.raw_setup,
        raw_punchline=drawn.joke.raw_punchlines.get(drawn.system, ""),
        reference=drawn.joke.reference,
        triples=triples,
        expected_score=drawn.expected_score,
    )
