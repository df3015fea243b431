import psutil
import pytest
from django.core.files.storage import default_storage
from django.core.management import call_command
from django.utils import timezone

from evaluation.corpora.fingerprints import record_split, record_triples
from evaluation.jobs.claims import claim
from evaluation.jobs.running import run_chunk
from evaluation.management.watching import watch_jobs
from evaluation.models import Chunk, Job, Output, Worker
from evaluation.models.jobs import SILENCE_MEANS_DEATH
from evaluation.systems import generation
from evaluation.systems.consensus import most_agreed
from evaluation.systems.current import require_outputs
from evaluation.systems.decoding import generate_chunk, writer_for
from evaluation.systems.generation import start_generation
from evaluation.systems.training import plan_training, start_training, train
from evaluation.systems.trying import try_setup
from modeling.errors import UserError
from modeling.presets import MODELS
from modeling.sampling import Sampling
from tests.factories import make_corpus, make_system
from tests.processes import wait_until


def train_now(corpus, *models, **options):
    plans = plan_training(corpus, models=models, preset="demo", **options)
    return [train(corpus, plan, on_progress=lambda progress: None) for plan in plans]


def run_here(jobs):
    for chunk in Chunk.objects.filter(job__in=jobs):
        run_chunk(chunk.pk)
    assert {job.state for job in Job.objects.filter(pk__in=[job.pk for job in jobs])} == {"done"}


def stored(system):
    return dict(system.outputs.values_list("joke", "punchline"))


def searched(system):
    jokes = list(system.corpus.jokes.filter(split="test"))
    punchlines = writer_for(system).punchlines([joke.example() for joke in jokes])
    return {joke.pk: punchline for joke, punchline in zip(jokes, punchlines, strict=True)}


pytestmark = pytest.mark.django_db(transaction=True)


def test_generate_starts_a_worker_and_stores_what_the_bare_search_finds(
    shared_database, linked_corpus, monkeypatch, settings, capsys
):
    settings.EMBEDDED_BROKER = True
    monkeypatch.setattr(generation, "SETUPS_PER_CHUNK", 7)
    systems = train_now(linked_corpus)
    call_command("generate", linked_corpus.name)

    assert capsys.readouterr().out == "".join(f"{model}: 20 test outputs\n" for model in MODELS)
    for system in systems:
        assert stored(system) == searched(system)
        output = system.outputs.first()
        assert output.checkpoint == system.checkpoint
        assert output.settings == writer_for(system).settings
    assert not Worker.objects.exists()
    assert start_generation(linked_corpus) == []


def test_a_killed_worker_is_replaced_and_its_lost_work_is_done(linked_corpus, worker, monkeypatch):
    monkeypatch.setattr(generation, "SETUPS_PER_CHUNK", 2)
    [system] = train_now(linked_corpus, "gru")
    doomed = wait_until(Worker.objects.first)
    jobs = start_generation(linked_corpus)
    wait_until(Chunk.objects.filter(state="running").exists)
    psutil.Process(int(doomed.name.partition("@")[0])).kill()
    wait_until(Worker.objects.exclude(pk=doomed.pk).exists)

    # Spare the test the wait for its silence.
    Chunk.objects.filter(attempts=1, heartbeat__lt=timezone.now()).update(
        heartbeat=timezone.now() - SILENCE_MEANS_DEATH
    )
    watch_jobs(jobs)
    assert stored(system) == searched(system)


def test_a_limit_takes_one_sample_for_all_and_a_rerun_does_only_the_rest(linked_corpus):
    gru, copynet = train_now(linked_corpus, "gru", "copynet")
    run_here(start_generation(linked_corpus, limit=6))
    assert len(stored(gru)) == 6
    assert stored(gru).keys() == stored(copynet).keys()

    [job] = start_generation(linked_corpus, names=["gru"])
    assert len(job.chunks.get().arguments["jokes"]) == 14


def test_two_jobs_for_the_same_outputs_store_each_once(linked_corpus):
    train_now(linked_corpus, "gru")
    run_here(start_generation(linked_corpus) + start_generation(linked_corpus))
    assert Output.objects.count() == 20


def test_training_again_keeps_outputs_only_if_nothing_changed(linked_corpus):
    [old] = train_now(linked_corpus, "gru")
    run_here(start_generation(linked_corpus))
    [same] = train_now(linked_corpus, "gru")
    assert (same.checkpoint, len(stored(same))) == (old.checkpoint, 20)

    [new] = train_now(linked_corpus, "gru", seed=2)
    assert stored(new) == {}
    assert not default_storage.exists(old.checkpoint.folder)
    with pytest.raises(UserError, match="humorlab generate jokes --model gru"):
        require_outputs(new)


def test_outputs_of_a_checkpoint_replaced_meanwhile_are_not_stored(linked_corpus, monkeypatch):
    [system] = train_now(linked_corpus, "gru")
    [job] = start_generation(linked_corpus)
    writer = writer_for(system)

    def retrain_and_load(system):
        train_now(linked_corpus, "gru", seed=2)
        return writer

    monkeypatch.setattr("evaluation.systems.decoding.writer_for", retrain_and_load)
    with pytest.raises(UserError, match="trained again"):
        generate_chunk(claim(job.chunks.get().pk))
    assert not Output.objects.exists()


def test_changed_jokes_or_triples_outdate_only_the_models_that_read_them(linked_corpus):
    train_now(linked_corpus, "gru", "knowledge")
    linked_corpus.jokes.filter(setup__contains="goat").update(triples=[])
    record_triples(linked_corpus)
    assert start_generation(linked_corpus, names=["gru"])
    with pytest.raises(UserError, match=r"triples .* `humorlab train jokes --model knowledge"):
        start_generation(linked_corpus)

    linked_corpus.jokes.filter(split="train").first().delete()
    record_split(linked_corpus)
    with pytest.raises(UserError, match=r"jokes .* `humorlab train jokes --model gru"):
        start_generation(linked_corpus, names=["gru"])


def test_ablations_are_systems_of_their_own_with_no_triples_or_anothers(linked_corpus):
    train_now(linked_corpus, "gru", "knowledge")
    triples = dict(linked_corpus.jokes.values_list("pk", "triples"))

    [bare] = start_generation(linked_corpus, ablation="no-triples")
    assert {lender for _, lender in bare.chunks.get().arguments["jokes"]} == {None}
    [shuffled] = start_generation(linked_corpus, ablation="shuffled-triples")
    for joke, lender in shuffled.chunks.get().arguments["jokes"]:
        assert triples[lender] not in ([], triples[joke])
    run_here([bare, shuffled])
    assert set(Output.objects.values_list("system__name", flat=True)) == {
        "knowledge-no-triples",
        "knowledge-shuffled-triples",
    }

    train_now(linked_corpus, "knowledge", seed=2)
    assert not Output.objects.exists()
    with pytest.raises(UserError, match="needs a trained knowledge model"):
        start_generation(linked_corpus, names=["gru"], ablation="no-triples")


def test_a_consensus_is_a_system_of_its_own_however_it_is_chunked(linked_corpus):
    trained = train_now(linked_corpus, "copynet", "knowledge")
    run_here(start_generation(linked_corpus, limit=1, ablation="consensus"))
    run_here(start_generation(linked_corpus, limit=3, ablation="consensus"))

    for system in trained:
        outputs = Output.objects.filter(system__name=f"{system}-consensus")
        assert (len(outputs), system.outputs.count()) == (3, 0)
        for output in outputs:
            drawn = writer_for(system).samples(output.joke.example(), Sampling())
            assert output.punchline == most_agreed(drawn)
            assert output.settings["samples"] == drawn.total()
            assert "beam" not in output.settings
    with pytest.raises(UserError, match="needs a trained model"):
        start_generation(linked_corpus, names=["copynet-consensus"], ablation="consensus")


def test_a_new_setup_gets_what_a_stored_one_would(linked_corpus):
    systems = train_now(linked_corpus, "gru", "knowledge")
    joke = linked_corpus.jokes.filter(split="test").first()
    assert try_setup(linked_corpus, joke.setup) == {
        system.name: searched(system)[joke.pk] for system in systems
    }


def test_a_training_job_is_started_once_and_leaves_its_loss_curve(linked_corpus):
    options = {"models": ["knowledge"], "preset": "demo", "seed": 99}  # so that nothing is reused
    jobs = start_training(linked_corpus, **options)
    assert start_training(linked_corpus, **options) == jobs
    run_here(jobs)
    stages = {"transformer, step 1", "knowledge, step 2"}
    assert {point["stage"] for point in jobs[0].chunks.get().result} == stages
    assert jobs[0].chunks.get().result == linked_corpus.checkpoints.get().history


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "humorlab link_knowledge"),
        ({"models": ["gru", "copynet"], "name": "mine"}, "one model"),
        ({"models": ["gru"], "name": "Human"}, "reserved"),
        ({"models": ["gru"], "name": "copynet"}, "reserved"),
        ({"models": ["gru"], "name": "Theirs"}, "already has a different system"),
    ],
)
def test_training_that_cannot_work_is_refused_before_it_starts(options, message):
    corpus = make_corpus(train=5)
    make_system(corpus, "theirs")
    with pytest.raises(UserError, match=message):
        plan_training(corpus, **options)
