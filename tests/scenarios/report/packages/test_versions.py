"""Versions, specifiers, requirements and markers, against the library that pip judges them with."""

import itertools
import json
import random
import subprocess

import pytest
from packaging.markers import Marker
from packaging.requirements import Requirement
from packaging.specifiers import InvalidSpecifier, SpecifierSet
from packaging.utils import canonicalize_name
from packaging.version import InvalidVersion, Version

from harness.paths import BUILD

CASES = 10_000
ENVIRONMENT = {
    "python_version": "3.11",
    "python_full_version": "3.11.99",
    "implementation_version": "3.11.99",
    "platform_machine": "x86_64",
}


def ask(question, cases):
    output = subprocess.check_output(
        [BUILD / "tests/version-judge", question], input=json.dumps(cases).encode()
    )
    return json.loads(output)


def assert_agrees(question, cases, reference):
    expected = [reference(*case) for case in cases]
    assert len(set(expected)) > 1, "the cases all have one answer"
    found = zip(cases, ask(question, cases), expected, strict=True)
    assert [(case, ours) for case, ours, right in found if ours != right][:10] == []


def accepts(parser, error):
    def reference(text):
        try:
            parser(text)
        except error:
            return False
        return True

    return reference


class Maker(random.Random):
    """Draws from few numbers, so that versions often tie in all but their last part."""

    def sometimes(self, text, chance=0.3):
        return text if self.random() < chance else ""

    def blank(self):
        return self.sometimes(" ")

    def suffix(self, words):
        before, after = (self.sometimes(self.choice(".-_"), 0.4) for _ in range(2))
        word = self.choice(words.split())
        return before + word + self.sometimes(after + self.choice(["0", "1", "02"]), 0.9)

    def release(self, least=1):
        parts = [self.choice(["2", "2", "2", "10"])]
        parts += self.choices(["0", "0", "0", "1", "01"], k=self.randint(least - 1, 3))
        return self.sometimes("v", 0.05) + self.sometimes("1!", 0.05) + ".".join(parts)

    def public(self, least=1):
        post = self.choice([self.suffix("post rev r POST"), "-1"])
        dev = self.choice([self.suffix("dev"), ".dev20250101120000"])
        pre = self.suffix("a b rc c alpha beta pre preview RC")
        return self.release(least) + "".join(map(self.sometimes, [pre, post, dev]))

    def version(self):
        segments = self.choices(["cu124", "CU124", "cu12", "cpu", "9", "10", "010", "1a"], k=2)
        local = self.choice(".-_").join(segments[: self.randint(1, 2)])
        return self.public() + self.sometimes("+" + local)

    def clause(self):
        sign, bound = self.choice(
            [
                (self.choice(["==", "!="]), self.version()),
                (self.choice(["==", "!="]), self.release() + ".*"),
                (self.choice(["<", ">"]), self.public()),
                (self.choice(["<=", ">="]), self.public()),
                (self.choice(["~=", "~=", "==="]), self.public(2)),
            ]
        )
        return sign + self.blank() + bound

    def specifiers(self):
        return f"{self.blank()},{self.blank()}".join(
            self.clause() for _ in range(self.choice([1, 1, 1, 2, 3]))
        )

    def damaged(self, text):
        at = self.randrange(len(text) + 1)
        return text[:at] + self.choice([*".-_+!*a0 =", ""]) + text[at + self.randint(0, 1) :]

    def name(self):
        words = self.choices(["torch", "CUDA", "12", "cu12"], k=self.randint(1, 3))
        return self.choice(["-", "_", ".", "__", "-."]).join(words)

    def comparison(self):
        numbers = "3 3.9 3.11 3.11.0 3.11.2 3.12 3.12.0a1 4"
        words = "== != in not_in"
        variable, signs, values = self.choice(
            [
                ("python_version python_full_version", "== != < <= > >=", numbers),
                ("python_version implementation_version", "== != in not_in", "3.* 3.1.* 3.10,3.11"),
                ("python_version python_full_version", "~=", "3.9 3.11.0 3.12"),
                ("sys_platform sys.platform os_name", words, "linux linux2 win32 posix"),
                ("platform_system platform_machine", words, "Linux linux x86_64 aarch64 64"),
                ("python_implementation implementation_name", words, "CPython cpython PyPy"),
                ("extra", "== !=", "and-cuda And_CUDA and..cuda gpu 12 12.0"),
            ]
        )
        quote = self.choice("'\"")
        sides = [self.choice(variable.split()), quote + self.choice(values.split()) + quote]
        if "*" not in sides[1] and "," not in sides[1] and self.random() < 0.2:
            sides.reverse()
        sign = self.choice(signs.split()).replace("_", " ")
        gap = " " if "in" in sign else self.blank()
        return f"{gap}{sign}{gap}".join(sides)

    def marker(self, depth=2):
        terms = [
            f"({self.marker(depth - 1)})" if depth and self.random() < 0.2 else self.comparison()
            for _ in range(self.randint(1, 3))
        ]
        return terms[0] + "".join(self.choice([" and ", " or "]) + term for term in terms[1:])

    def requirement(self):
        extras = f"[{self.blank()}{', '.join(self.name() for _ in range(self.randint(0, 2)))}]"
        url = self.choice(
            ["https://ci:word@files.example/a;b=1.whl#x==2", "git+ssh://git@example/a@v1"]
        )
        specifiers = self.specifiers().replace("===", "==")
        wanted = self.choice(["", specifiers, f"({specifiers})", f"@{self.blank()}{url} "])
        marker = self.sometimes(f";{self.blank()}{self.marker()}", 0.5)
        return self.blank().join([self.name(), self.sometimes(extras), wanted, marker]).strip()


@pytest.fixture
def make():
    return Maker(440)


def test_what_is_a_version(make):
    cases = [[make.damaged(make.version())] for _ in range(CASES)]
    assert_agrees("is-version", cases, accepts(Version, InvalidVersion))


def test_what_is_a_prerelease(make):
    cases = [[make.version()] for _ in range(CASES)]
    assert_agrees("is-prerelease", cases, lambda text: Version(text).is_prerelease)


def test_the_order_of_versions(make):
    ordered = sorted((make.version() for _ in range(CASES)), key=Version)
    cases = [make.sample(pair, 2) for pair in itertools.pairwise(ordered)]
    assert_agrees(
        "compare", cases, lambda a, b: (Version(a) > Version(b)) - (Version(a) < Version(b))
    )
    assert_agrees(
        "same-release", cases, lambda a, b: Version(Version(a).public) == Version(Version(b).public)
    )


def test_what_are_specifiers(make):
    cases = [[make.damaged(make.clause())] for _ in range(CASES)]
    assert_agrees("are-specifiers", cases, accepts(SpecifierSet, InvalidSpecifier))


def test_an_installed_version_is_judged_as_pip_check_judges_it(make):
    cases = [[make.version(), make.specifiers()] for _ in range(2 * CASES)]
    assert_agrees("satisfies", cases, lambda v, s: SpecifierSet(s).contains(v, prereleases=True))


def test_ranges_meet_where_a_release_lies_in_both_and_never_where_nothing_does(make):
    finals = [
        Version(".".join((major, *rest)))
        for major in ["1", "2", "3", "10", "11", "1!2", "1!11"]
        for rest in itertools.product("012", repeat=3)
    ]
    cases = [[make.specifiers().replace("===", "==") for _ in "ab"] for _ in range(CASES // 4)]
    answers = ask("meet", cases)
    assert set(answers) == {True, False}
    for case, meet in zip(cases, answers, strict=True):
        both = SpecifierSet(",".join(case), prereleases=True)
        assert not (both.is_unsatisfiable() if meet else list(both.filter(finals))), case


def test_markers(make):
    cases = [[make.marker(), make.choice(["", "and_cuda", "gpu", "12"])] for _ in range(CASES // 2)]
    assert_agrees("marker", cases, lambda m, e: Marker(m).evaluate({**ENVIRONMENT, "extra": e}))


def test_requirements(make):
    cases = [[make.requirement()] for _ in range(CASES // 4)]
    for [line], parts in zip(cases, ask("requirement", cases), strict=True):
        name, specifiers, extras, url, marker, without_url = parts
        right = Requirement(line)
        assert (name, SpecifierSet(specifiers), set(extras), url, marker and Marker(marker)) == (
            canonicalize_name(right.name),
            right.specifier,
            set(map(canonicalize_name, right.extras)),
            right.url,
            right.marker,
        ), line
        right.url = None
        assert Requirement(without_url) == right


@pytest.mark.parametrize(
    ("version", "specifiers", "meets_requirement", "in_table"),
    [
        ("2.6.0a0+df5bbc09d1.nv24.12", "==2.6.0", False, True),
        ("2.6.0a0+df5bbc09d1.nv24.12", ">=2.5", True, True),
        ("2.7.0.dev20250210+cu126", ">2.7.0.dev20250101", True, False),
        ("2.8.0+cu128", "==2.8.0+cu126", False, True),
        # Outside PEP 440
        ("1.2.3", ">=1.2.*", True, True),
        ("1.1.1w", ">=1.1.1t,<1.1.2a", True, True),
        ("9e", ">=10", False, False),
        ("unknown", ">=1", True, False),
        (None, ">=1", False, False),
        ("1.0", None, True, True),
    ],
)
def test_versions_seen_in_the_wild(version, specifiers, meets_requirement, in_table):
    assert ask("satisfies", [[version, specifiers]]) == [meets_requirement]
    assert ask("within", [[version, specifiers]]) == [in_table]


def test_a_series_does_not_meet_condas_bound_below_it():
    assert ask("meet", [["==2.6.*", "<2.6.0a0"], ["==2.5.*", "<2.6.0a0"]]) == [False, True]
