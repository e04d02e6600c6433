"""Renews docs/reference.md with griffe2md, and docs/commands.md with Typer.

Run `python -m tools.reference`. With `--check`, it writes nothing, and fails on a stale page.
"""

import re
import subprocess
import sys
from pathlib import Path

import griffe
import griffe2md
import jinja2

from tools.reference.tidy import FieldComments, tidy

HERE = Path(__file__).parent
ROOT = HERE.parents[1]
DOCS = ROOT / "docs"
RENEW = "python -m tools.reference"
TYPER = "typer playout.cli._app utils docs --name playout"
COMMANDS_INTRO = """\
# Commands

Every command of `playout`, with its arguments and flags. `playout COMMAND --help` prints the same
in the terminal. Braces mark what you must give, square brackets what may be left out, and `...`
what may be repeated.

"""
CONFIG: griffe2md.ConfigDict = {
    "filters": ["!^_", "^__(call|getitem|iter|len)__$"],
    "group_by_category": True,
    "line_length": 88,
    "members_order": "source",
    "show_signature_annotations": True,
    "summary": False,
}


def python_reference() -> str:
    package = griffe.load(
        "playout",
        search_paths=[ROOT / "python"],
        extensions=griffe.load_extensions(FieldComments),
        docstring_parser="google",
        allow_inspection=False,
    )
    loaders = [jinja2.FileSystemLoader(HERE / "templates"), jinja2.PackageLoader("griffe2md")]
    templates = griffe2md.prepare_env(jinja2.Environment(loader=jinja2.ChoiceLoader(loaders)))
    text = templates.get_template("page.md.jinja").render(
        config=griffe2md.prepare_context(package, CONFIG)["config"],
        package=package,
        tidy=tidy,
        title_of=lambda guide: (DOCS / f"{guide}.md").read_text("utf-8").splitlines()[0][2:],
    )
    # tests/test_docs.py would run a block that is marked `python`.
    return re.sub(r"\n{3,}", "\n\n", text).replace("```python", "```py")


def command_reference() -> str:
    text = subprocess.check_output([sys.executable, "-m", *TYPER.split()], encoding="utf-8")
    linked = re.sub(r"(?m)^\* `([a-z]+)`:", r"* [`\1`](#playout-\1):", text)
    return f"{COMMANDS_INTRO}#{linked}"  # Typer's title becomes a section like the others


for name, text in ("reference.md", python_reference()), ("commands.md", command_reference()):
    page = DOCS / name
    text = f"{text.strip()}\n\n<!-- Written by `{RENEW}`. Edit the source, not this page. -->\n"
    if "--check" not in sys.argv:
        page.write_text(text, encoding="utf-8", newline="\n")
    elif page.read_text(encoding="utf-8") != text:
        sys.exit(f"docs/{name} is stale; renew it with `{RENEW}`")
