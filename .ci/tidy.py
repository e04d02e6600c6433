"""Runs clang-tidy on every command of a build, and checks that each file compiles alone.

Usage: python .ci/tidy.py SOURCE/BUILD

Most of clang-tidy's time goes to parsing headers, so it reads a folder's files as one text. They
are pasted and not included, since some checks look at the main file only. If it finds anything,
each file is read alone, and that decides.
"""

import json
import os
import re
import shlex
import subprocess
import sys
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

BUILD = Path(sys.argv[1]).resolve()
SOURCE = BUILD.parent
FOLDERS = "bindings", "cpp", "tests/native"
INCLUDED = re.compile(r'^#include ([<"][^>"]+[>"])', re.MULTILINE)
# A file with one is read alone, or a neighbour's use of the name would hide that it is unused.
BORROWED_NAME = re.compile(r"^(using [\w:]+;|namespace \w+ =)", re.MULTILINE)


class Group(NamedTuple):
    """Files with the same flags, in one folder, and all plain, all hot or all wide."""

    compiler: str
    flags: tuple[str, ...]
    folder: Path
    kind: tuple[str, ...]


def groups_of_files():
    groups = defaultdict(list)
    for entry in json.loads((BUILD / "compile_commands.json").read_text()):
        file = Path(entry["file"])
        compiler, *words = shlex.split(entry["command"])
        flags = tuple(words[: words.index("-o")])
        # These only instantiate templates, and the games' own hot files are read for each path.
        if BUILD in file.parents and ".hot" in file.suffixes and "-DPLAYOUT_THIS_PATH=0" in flags:
            continue
        groups[Group(compiler, flags, file.parent, tuple(file.suffixes))].append(file)
    return groups


def complaints(*command):
    finished = subprocess.run(command, capture_output=True, text=True)
    return f"{finished.stdout}{finished.stderr}\n" if finished.returncode else ""


def tidy(file, *flags):
    return complaints("clang-tidy", "--quiet", file, "--", *flags)


def check_tidiness(group, files, stem):
    texts = {file: file.read_text(encoding="utf-8") for file in files}
    together = [file for file in files if not BORROWED_NAME.search(texts[file])]
    if len(together) > 1:
        # After the games' files, its declarations would be redundant.
        together.sort(key=lambda file: file.name != "registry.cpp")
        joined = stem.with_suffix(".cpp")
        joined.write_text("".join(map(texts.get, together)), encoding="utf-8")
        if tidy(joined, *group.flags, "-iquote", group.folder):
            print(f"Reading the files of {group.folder} one at a time", flush=True)
        else:
            files = [file for file in files if file not in together]
    return "".join(tidy(file, *group.flags) for file in files)


def check_includes(group, files, stem):
    """No file may need what only a neighbour includes. What all of them include is parsed once."""
    if len(files) < 2:
        return ""
    compiler = group.compiler, *group.flags, "-iquote", group.folder
    first, *others = (list(headers_of(file, group.folder, set())) for file in files)
    shared = [name for name in first if all(name in headers for headers in others)]
    header, parsed = stem.with_suffix(".hpp"), stem.with_suffix(".pch")
    header.write_text("".join(f"#include {name}\n" for name in shared))
    found = complaints(*compiler, "-fpch-instantiate-templates", header, "-o", parsed)
    found = found or complaints(*compiler, "-fsyntax-only", "-include-pch", parsed, *files)
    parsed.unlink(missing_ok=True)
    return found


def headers_of(file, folder, seen):
    """What a file includes, also through the project's headers, as it is written."""
    for name in INCLUDED.findall(file.read_text(encoding="utf-8")):
        if name not in seen:
            seen.add(name)
            for place in folder, SOURCE / "cpp", SOURCE / "bindings":
                if (path := place / name.strip('"')).exists():
                    yield from headers_of(path, folder, seen)
            yield name


def main():
    groups, met = groups_of_files(), set()
    (BUILD / "joined").mkdir(exist_ok=True)
    checks = []
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        for number, (group, files) in enumerate(groups.items()):
            stem = BUILD / "joined" / str(number)
            # The files that CMake writes need no check of their includes, and one path will do.
            written = [file for file in files if file not in met and BUILD not in file.parents]
            met.update(files)
            checks.append(pool.submit(check_tidiness, group, files, stem))
            checks.append(pool.submit(check_includes, group, written, stem))
    sources = {file for folder in FOLDERS for file in (SOURCE / folder).rglob("*.cpp")}
    found = [f"{file} is in no build\n" for file in sources - met]
    sys.exit("".join(found + [check.result() for check in checks]) or 0)


if __name__ == "__main__":
    main()
