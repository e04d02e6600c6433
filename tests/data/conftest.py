import pytest


@pytest.fixture
def small_parts(monkeypatch):
    """About fifty games of GOPS to a part."""
    monkeypatch.setattr("playout._run.data.writer.PART_BYTES", 20_000)
    monkeypatch.setattr("playout._execution.pacer.MAX_TASK_BYTES", 15_000)
