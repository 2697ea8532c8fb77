"""The manual agrees with the command, and with itself."""

import re
import shlex

import pytest

from harness.paths import BUILD, ROOT

DOCS = sorted((ROOT / "docs").glob("*.md"))
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *DOCS]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def without_code(page):
    return re.sub(r"^```.*?^```", "", page.read_text(), flags=re.M | re.S)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", without_code(page), re.M)
    return {re.sub(r"[^\w\- ]", "", each.lower()).replace(" ", "-") for each in headings}


def test_the_page_of_errors_is_what_the_tables_give():
    kept, made = (ROOT / "docs/errors.md").read_text(), (BUILD / "share/errors.md").read_text()
    assert kept == made, "run `make docs`"


def test_the_page_of_errors_has_every_wording():
    page = (BUILD / "share/errors.md").read_text()
    tables = "".join(file.read_text() for file in (ROOT / "tracer/words").glob("*.def"))
    wordings = re.findall(
        r'^(?:NOISE\(|(?:CAUSE|WRAPPER|CASCADE)\("[^"]*", )"([^"\\]*)"', tables, re.M
    )
    assert len(wordings) > 300
    assert [wording for wording in wordings if wording.strip() not in page] == []


def test_the_readme_lists_every_page():
    manual = (ROOT / "README.md").read_text().partition("## Manual")[2]
    assert [page.name for page in DOCS if f"(docs/{page.name})" not in manual] == []


@each_page
def test_every_link_leads_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", without_code(page)):
        target = page.parent / file if file else page
        assert target.exists(), file
        assert not anchor or anchor in anchors(target), f"{file}#{anchor}"


@each_page
def test_every_command_and_option_exists(page, options):
    text = page.read_text()
    typed = re.findall(r"`!?cudatrace ([^`]*)`", without_code(page))
    for block in re.findall(r"^```sh\n(.*?)^```", text, re.M | re.S):
        typed += re.findall(r"(?:^| )cudatrace ([^|>\\\n]*)", block, re.M)
    for line in typed:
        command, *words = shlex.split(line.partition(" -- ")[0], comments=True)
        used = {word.partition("=")[0] for word in words if re.match(r"--\w", word)}
        assert command in (*options, "--version", "--help", "COMMAND"), line
        assert used <= options.get(command, used), line


@each_page
def test_every_goal_of_make_exists(page):
    rules = "".join(
        file.read_text() for file in [ROOT / "Makefile", *ROOT.glob("[!b]*/**/build.mk")]
    )
    goals = set(" ".join(re.findall(r"^([a-z][\w -]*):", rules, re.M)).split())
    named = re.findall(r"`(?:sudo )?make ([a-z][\w-]*)[ `]", without_code(page))
    assert set(named) <= goals
