"""The demo's two studies: one to rate, and a simulated one that fills the dashboard at once."""

from dataclasses import replace

from django.db import transaction

from evaluation.demo.corpus import NAME, SIMULATED
from evaluation.models import Study
from evaluation.protocol.drawing import DrawOptions, TooFewSetups
from evaluation.studies.creation import StudyRequest, draft_study, store_study
from evaluation.studies.simulation import simulate_ratings


def create_demo_studies() -> Study:
    """The paper's study, or a smaller one where the user's jokes leave too few set-ups."""
    request = StudyRequest(name=NAME, corpus=NAME)
    try:
        real = draft_study(request)
    except TooFewSetups as error:
        if not error.left:
            raise
        request = replace(request, options=DrawOptions(setups=error.left))
        real = draft_study(request)
    simulated = None
    if not Study.objects.filter(name=NAME + SIMULATED).exists():
        # With a new seed each time, about one demo in seven would open on a finding by chance.
        simulated = draft_study(replace(request, name=NAME + SIMULATED, simulated=True, seed=0))
    with transaction.atomic():
        if simulated:
            simulate_ratings(store_study(simulated))
        return store_study(real)
