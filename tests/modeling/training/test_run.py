import math
from dataclasses import replace

import pytest
from safetensors.torch import load_file

from modeling.checkpoint import RECORD, TOKENIZER, WEIGHTS, read_record
from modeling.errors import UserError
from modeling.examples import Example, Triple
from modeling.fingerprint import fingerprint
from modeling.presets import MODELS
from modeling.training.loop import learning_rate, mean_loss
from modeling.writer import Writer
from tests.modeling.toys import JOKES, preset, train


def weights(folder):
    return (folder / WEIGHTS).read_bytes()


def stages_run(model, workspace, **options):
    seen = []
    train(model, workspace, on_progress=seen.append, **options)
    return list(dict.fromkeys(progress.stage for progress in seen))


def test_a_checkpoint_is_three_files_that_say_how_it_was_made(tmp_path):
    folder = train("knowledge", tmp_path, seed=7)
    record = read_record(folder)
    assert {file.name for file in folder.iterdir()} == {RECORD, TOKENIZER, WEIGHTS}
    assert (record.format_version, record.model, record.seed) == (1, "knowledge", 7)
    assert record.fingerprint == fingerprint("knowledge", JOKES[4:], JOKES[:4])
    first = record.stages[0].history
    assert [check.update for check in first] == [0, 1, 2, 3, 4, 5, 6]
    assert [check.update for check in first if check.dev_loss] == [0, 3, 6]


def test_progress_comes_after_every_update(tmp_path):
    seen = []
    train("gru", tmp_path, on_progress=seen.append)
    assert [(p.update, p.updates) for p in seen] == [(update, 10) for update in range(1, 11)]
    assert seen[0].dev_loss == seen[3].dev_loss > seen[4].dev_loss
    assert seen[-1].loss < seen[0].loss
    assert seen[-1].tokens_per_second > 0


def test_progress_counts_on_through_the_second_step(tmp_path):
    seen = []
    folder = train("knowledge", tmp_path, on_progress=seen.append)
    assert [progress.all_updates for progress in seen] == list(range(1, 11))
    first, second = read_record(folder).stages
    assert (seen[-1].earlier, seen[-1].history) == ((first,), second.history)


def test_the_seed_decides_the_weights_and_the_order_of_jokes_does_not(tmp_path):
    toy = preset(dropout=0.1)
    first = weights(train("knowledge", tmp_path / "a", preset=toy))
    assert weights(train("knowledge", tmp_path / "b", preset=toy, train=JOKES[4:][::-1])) == first
    assert weights(train("knowledge", tmp_path / "a", preset=toy, seed=1)) != first


def test_finished_stages_are_reused_and_the_first_step_is_shared(tmp_path):
    assert stages_run("knowledge", tmp_path) == ["transformer, step 1", "knowledge, step 2"]
    assert stages_run("transformer", tmp_path) == ["transformer, step 2"]
    assert stages_run("knowledge", tmp_path) == []


def test_new_triples_repeat_only_the_knowledge_step_and_new_jokes_repeat_all(tmp_path):
    before = train("knowledge", tmp_path)
    kept = weights(before)
    relinked = [joke._replace(triples=(Triple("a", "b", "c"),)) for joke in JOKES[4:]]
    assert stages_run("knowledge", tmp_path, train=relinked) == ["knowledge, step 2"]
    assert len(stages_run("knowledge", tmp_path, train=JOKES[5:])) == 2
    assert weights(before) == kept


def test_the_baseline_sees_as_much_as_both_steps_of_the_knowledge_model(tmp_path):
    baseline, knowledge = (read_record(train(m, tmp_path)) for m in ("transformer", "knowledge"))
    assert [(s.schedule, s.pieces) for s in baseline.stages] == [
        (s.schedule, s.pieces) for s in knowledge.stages
    ]


def test_the_second_step_starts_from_the_first_steps_weights(tmp_path):
    toy = preset()
    toy = replace(toy, second_step=replace(toy.second_step, learning_rate=0.0))
    plain, fused = (
        load_file(train(model, tmp_path, preset=toy) / WEIGHTS)
        for model in ("transformer", "knowledge")
    )
    assert all(fused[name].equal(weight) for name, weight in plain.items())


def test_the_weights_kept_are_those_with_the_best_dev_loss(tmp_path):
    dev = [Example("Why?", "meet the did Why")]
    folder = train("gru", tmp_path, dev=dev, preset=preset(20, 10, checks=10))
    [stage] = read_record(folder).stages
    best = min(stage.history, key=lambda check: check.dev_loss or math.inf)
    writer = Writer.load(folder)
    measured = mean_loss(writer.network, writer.batcher, [writer.batcher.encode(dev[0])])
    assert stage.kept == best.update < 30
    assert measured == pytest.approx(best.dev_loss)


def test_a_knowledge_model_that_has_seen_no_triple_is_never_kept(tmp_path):
    toy = preset()
    toy = replace(toy, second_step=replace(toy.second_step, learning_rate=1))
    second = read_record(train("knowledge", tmp_path, preset=toy)).stages[-1]
    start, *later = (check for check in second.history if check.dev_loss)
    best = min(later, key=lambda check: check.dev_loss)
    assert start.dev_loss < best.dev_loss
    assert second.kept == best.update


def test_the_vocabulary_is_learned_from_train_alone(tmp_path):
    folder = train("gru", tmp_path, dev=[Example("zebra " * 50, "zebra " * 50)])
    assert len(Writer.load(folder).batcher.tokenizer.encode("zebra")) > 3


@pytest.mark.parametrize("model", MODELS)
def test_one_joke_and_no_dev_jokes_are_enough(model, tmp_path):
    folder = train(model, tmp_path, train=JOKES[1:2], dev=[])
    last = read_record(folder).stages[-1]
    assert last.kept == last.schedule.updates
    assert all(Writer.load(folder).punchlines(JOKES[:2]))


@pytest.mark.parametrize(
    ("model", "jokes", "advice"),
    [
        ("gru", [], "import_jokes"),
        ("gru", [Example(" ", "\0")], "import_jokes"),
        ("knowledge", JOKES[::2], "link_knowledge"),
        ("gpt", JOKES, "gru, copynet"),
    ],
)
def test_what_cannot_be_trained_is_refused_with_advice(model, jokes, advice, tmp_path):
    with pytest.raises(UserError, match=advice):
        train(model, tmp_path, train=jokes)


def test_a_run_that_diverges_stops_and_leaves_no_checkpoint(tmp_path):
    with pytest.raises(UserError, match="diverged"):
        train("transformer", tmp_path, preset=preset(learning_rate=1e30))
    assert not list(tmp_path.glob(f"*/{RECORD}"))


def test_the_learning_rate_rises_to_its_peak_and_falls_towards_nothing():
    schedule = replace(preset().first_step, updates=5, warm_up=2, learning_rate=4)
    assert [learning_rate(schedule, update) for update in range(1, 6)] == [2, 4, 3, 2, 1]
