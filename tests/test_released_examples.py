"""The examples of earlier releases still run, after the changelog's upgrade steps."""

import pytest

from tests import test_docs
from tests.compatibility.changelog import STEPS, upgraded
from tests.compatibility.manual import examples_in
from tests.helpers import SAMPLES


def left_to_run(released, today, steps):
    """Up to the last that today's docs lack, since an example builds on those before it."""
    examples = [upgraded(one, steps) for one in released]
    while examples and examples[-1] in today:
        examples.pop()
    return examples


def examples_of(path):
    return examples_in(path.read_text(encoding="utf-8"))


TODAY = {one for path in test_docs.PAGES for one in examples_of(path)}
CHANGED = {
    f"{path.parent.name}-{path.name}": examples
    for path in sorted(SAMPLES.glob("release-*/*.md"))
    if (examples := left_to_run(examples_of(path), TODAY, STEPS))
}


@pytest.mark.parametrize("name", CHANGED)
@pytest.mark.slow
def test_examples_that_the_docs_have_changed_still_run(name, tmp_path, monkeypatch):
    (tmp_path / name).write_text("\n\n".join(CHANGED[name]), encoding="utf-8")
    test_docs.test_examples_run(tmp_path / name, tmp_path, monkeypatch)


def test_what_the_docs_run_is_not_run_again():
    released = ["a()", "b(1, old)", "c()"]
    assert left_to_run(released, {*released, "d()"}, []) == []
    assert left_to_run(released, {"a()", "c()"}, []) == released[:2]
    steps = ["Replace `b(` with `d(`, and remove `, old`."]
    assert left_to_run(released, {"a()", "c()"}, steps) == ["a()", "d(1)"]
    assert left_to_run(released, {"a()", "d(1)", "c()"}, steps) == []
