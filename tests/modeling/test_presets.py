import subprocess
import sys

import pytest

from modeling.presets import PRESETS, Sizes


def test_the_paper_preset_has_the_papers_sizes():
    paper = PRESETS["paper"]
    assert paper.sizes == Sizes(512, 4, 8, 2048, recurrent_width=256, dropout=0.1)
    assert paper.vocabulary.size == 25_000
    for schedule in paper.first_step, paper.second_step, paper.recurrent:
        assert (schedule.batch_size, schedule.learning_rate) == (16, 0.001)


@pytest.mark.parametrize("preset", PRESETS.values(), ids=PRESETS)
def test_every_model_gets_the_same_number_of_updates(preset):
    assert preset.recurrent.updates == preset.updates


def test_what_the_web_process_needs_imports_no_torch():
    modules = [
        "presets",
        "fingerprint",
        "explanation",
        "checkpoint",
        "knowledge.graph",
        "training.progress",
    ]
    imports = "; ".join(f"import modeling.{module}" for module in modules)
    code = f"import sys; {imports}; sys.exit('torch' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
