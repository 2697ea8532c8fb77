"""The direction of includes, and of the library's calls. docs/architecture.md has the layers."""

import graphlib
import re
import subprocess
from pathlib import Path

import pytest

from harness.paths import BUILD, ROOT

# A folder may include those before it in its own tree, and anything in tracer/.
LAYERS = {
    "tracer": "base format words python gpu loader redirect toolchain",
    "preload": "old_glibc base record loader arch ending gpu redirect entry",
    "report": "base knowledge words inspect packages steps machine trace redact jit toolchain"
    " gather diagnose doctor log diff watch trial render cli packaging",
}
STAGES = ["symptoms", "outcome", "rules", "fixes"]


def sources(tree, pattern="*.[chS]"):
    return sorted(path.relative_to(ROOT) for path in (ROOT / tree).rglob(pattern))


def includes(source):
    names = re.findall(r'^\s*#\s*include "(.+)"', (ROOT / source).read_text(), re.MULTILINE)
    return [Path(name) for name in names if Path(name).parts[0] in LAYERS or ".." in name]


def layer(path):
    tree, folder = path.parts[:2]
    assert folder in LAYERS[tree].split(), f"{path} is in none of the layers of {tree}/"
    return LAYERS[tree].split().index(folder)


def may_include(source, header):
    if ".." in header.parts:
        return False
    if source.parts[0] != header.parts[0]:
        return header.parts[0] == "tracer"
    return layer(header) <= layer(source)


def circle(graph):
    try:
        graphlib.TopologicalSorter(graph).prepare()
    except graphlib.CycleError as error:
        return " <- ".join(map(str, error.args[1]))
    return None


def symbols(source, *options):
    built = BUILD / "objects/library" / source.with_suffix(".o")
    listing = subprocess.check_output(
        ["nm", "--portability", "--quiet", *options, built], text=True
    )
    return {line.split()[0] for line in listing.splitlines()}


@pytest.mark.parametrize("tree", LAYERS)
def test_includes_point_only_to_earlier_layers(tree):
    pairs = [(source, header) for source in sources(tree) for header in includes(source)]
    assert pairs
    assert [f"{a} includes {b}" for a, b in pairs if not may_include(a, b)] == []


def module_of(path):
    return path.with_suffix("")


def folder_of(path):
    return path.parent


@pytest.mark.parametrize("unit_of", [module_of, folder_of])
@pytest.mark.parametrize("tree", LAYERS)
def test_includes_form_no_circle(tree, unit_of):
    graph = {}
    for source in sources(tree):
        used = {unit_of(header) for header in includes(source)}
        graph.setdefault(unit_of(source), set()).update(used - {unit_of(source)})
    assert circle(graph) is None


def stage(path):
    return STAGES.index(path.parts[2]) if path.parts[2] in STAGES else len(STAGES)


def test_each_stage_of_the_diagnosis_reads_only_those_before_it():
    pairs = [
        (source, header)
        for source in sources("report/diagnose")
        for header in includes(source)
        if header.parts[:2] == ("report", "diagnose")
    ]
    assert {stage(source) for source, _ in pairs} == set(range(len(STAGES) + 1))
    assert [f"{a} includes {b}" for a, b in pairs if stage(b) > stage(a)] == []


def holders(pattern):
    return {s for s in sources("report") if re.search(pattern, (ROOT / s).read_text())}


def test_only_the_outcome_says_what_was_fatal():
    writes = r"[.>]fatal [|&]?= |\(struct cost\)\{[^0]|outcome/timing\.h"
    assert {source.parent for source in holders(writes)} == {Path("report/diagnose/outcome")}


def test_only_one_file_writes_a_fix_for_a_shell():
    writers = holders(r'quote_shell\(|quote_command\(|" && "|"sudo"|"export"')
    assert Path("report/render/shell.c") in writers
    assert [source for source in writers if source.parts[1] in ("diagnose", "steps")] == []


def test_the_librarys_objects_call_each_other_in_no_circle():
    linked = sources("preload", "*.[cS]")
    linked.remove(Path("preload/old_glibc/libdl_stub.c"))
    home = {name: s for s in linked for name in symbols(s, "--extern-only", "--defined-only")}
    graph = {s: {home[name] for name in symbols(s, "-u") if name in home} for s in linked}
    assert Path("preload/entry/dlopen.c") in graph[Path("preload/entry/entry.S")]
    assert circle(graph) is None
