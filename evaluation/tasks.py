from evaluation.jobs import running
from evaluation.jobs.celery_app import app


@app.task(name="run_chunk")
def run_chunk(chunk_id: int) -> None:
    running.run_chunk(chunk_id)
