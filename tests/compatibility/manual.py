"""What the README and docs/ show: their names and their examples.

In the checkout of a release, `python -m tests.compatibility.manual FOLDER` writes its sample.
"""

import re
import sys
from pathlib import Path

from tests.compatibility.surface import named_in, surface
from tests.test_docs import BLOCK, PAGES


def examples_in(text):
    """The blocks that tests/test_docs.py runs or writes to a file, as Markdown."""
    examples = []
    for block in BLOCK.finditer(text):
        mark, _, language, code = block.groups()
        is_code = language == "python" or (language == "sh" and re.search("(?m)^playout ", code))
        if mark == "file" or (not mark and is_code):
            examples.append(block[0])
    return examples


def _words(texts):
    return set(re.findall(r"\w+", " ".join(texts)))


def write_sample(folder):
    texts = {page.name: page.read_text(encoding="utf-8") for page in PAGES}
    shown = _words(re.findall(r"(?s)```.*?```|`.*?`", "\n".join(texts.values())))
    facts = sorted(fact for fact in surface() if _words(named_in(fact)) <= shown)
    folder.mkdir()
    (folder / "names.txt").write_text("\n".join(facts) + "\n", encoding="utf-8")
    for name, text in texts.items():
        if examples := examples_in(text):
            (folder / name).write_text("\n\n".join(examples) + "\n", encoding="utf-8")


if __name__ == "__main__":
    write_sample(Path(sys.argv[1]))
