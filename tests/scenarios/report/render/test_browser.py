"""The HTML report in headless Chromium."""

import json
import re

import pytest

from harness.browser import CHROMIUM, Browser
from harness.written_job import Member, job_write

pytestmark = pytest.mark.skipif(not CHROMIUM, reason="needs Chromium: apt-get install chromium")

MARKUP = "<img src=x onerror=window.ran=1>"
BOX = "node.getBoundingClientRect().toJSON()"


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    browser = Browser(tmp_path_factory.mktemp("profile"))
    yield browser
    browser.close()


@pytest.fixture
def job(lab, page):
    first = Member(10, rank=0, argv=["python", MARKUP, "--data=" + 200 * "x"])
    first.open("libcublas.so.11", 0, 2, path=f"/{150 * 'long'}/libcublas.so.11")
    first.open(MARKUP, 2, 0.001).compile("/opt/libcublas.so.11", 4, 6)
    second = Member(11, rank=1)
    second.open("libcudnn.so.8", 1, 0.001, error="libcudnn.so.8: cannot open shared object file")
    second.on(12).open("worker.so", 5, 1)
    return page(job_write(lab, first.exit(at=10), second.exit(1, at=7)))


def bar(browser, name):
    """Where a bar starts and ends, as shares of the chart's width, and a point on it."""
    [box], [axis] = browser.each(f'.span[title^="{name}"]', BOX), browser.each("#axis", BOX)
    shares = [(box[side] - axis["left"]) / axis["width"] for side in ("left", "right")]
    return pytest.approx(shares, abs=0.01), (box["x"] + box["width"] / 2, box["y"] + 5)


def selected(browser):
    return browser.each("#selection p")[0]


def test_bars_lie_at_their_times_and_nothing_is_fetched(browser, job):
    browser.open(job)
    assert browser.each(".thread > span") == ["main thread", "main thread", "thread 12"]
    assert bar(browser, "libcublas")[0] == [0, 0.2]
    assert bar(browser, "driver")[0] == [0.4, 1]
    assert browser.each("#axis span")[:3] == ["0", "2 s", "4 s"]
    requests = [each["request"]["url"] for each in browser.seen("Network.requestWillBeSent")]
    assert requests == [job.as_uri()] and not browser.complaints()


def test_the_keyboard_alone_unfolds_a_search_and_works_the_timeline(browser, job):
    def tab_to(selector):
        for _ in range(30):
            browser.press("Tab")
            if browser.evaluate(f"document.activeElement.matches('{selector}')"):
                return
        pytest.fail(f"Tab never reaches {selector}")

    browser.open(job)
    tab_to(".requests summary")
    browser.press("Enter")
    assert browser.each(".requests details", "node.open") == [True, False]

    tab_to("#chart")
    browser.press("ArrowRight")
    assert selected(browser) == "libcublas.so.11 2.00 s, at 0"
    browser.press("ArrowRight", "Enter")
    assert selected(browser).startswith(MARKUP) and not browser.evaluate("window.ran")
    assert bar(browser, "<img")[0] == [0.037, 0.963]
    browser.press("ArrowDown")
    assert selected(browser).startswith("libcudnn.so.8 failed, 1")
    assert "cannot open shared object file" in browser.each("#selection dl")[0]
    browser.press("0", "ArrowDown", "+")
    assert bar(browser, "worker")[0] == [0.45, 0.65]
    browser.press("d")
    assert bar(browser, "worker")[0] == [0.25, 0.45]
    assert not browser.complaints()


def test_the_mouse_selects_zooms_and_drags(browser, job):
    browser.open(job, height=2500)
    x, y = bar(browser, "worker")[1]
    button = {"button": "left", "clickCount": 1}
    browser.mouse("Pressed", x, y, **button)
    browser.mouse("Released", x, y, **button)
    assert selected(browser).startswith("worker.so 1.00 s")

    browser.mouse("Wheel", x, y, deltaX=0, deltaY=-100, modifiers=2)
    browser.evaluate("new Promise(requestAnimationFrame)")
    assert bar(browser, "worker")[0] == [0.468, 0.632]
    browser.mouse("Pressed", x, y, **button)
    browser.mouse("Moved", x - 100, y, button="left")
    browser.mouse("Released", x - 100, y, **button)
    assert bar(browser, "worker")[1][0] == pytest.approx(x - 100, abs=2)


def luminance(colour):
    channels = [int(part) / 255 for part in re.findall(r"\d+", colour)[:3]]
    linear = [c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in channels]
    return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2]


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_each_theme_follows_the_system_and_has_enough_contrast(browser, job, scheme):
    def colours(selector, part):
        return [*map(luminance, browser.each(selector, f"getComputedStyle(node).{part}"))]

    browser.open(job, scheme=scheme)
    card = colours(".card", "backgroundColor")[0]
    assert (card < 0.5) == (scheme == "dark")
    pairs = [(text, card) for text in colours(".card *", "color")]
    bars = ".span:not(.narrow)"
    pairs += zip(colours(bars, "color"), colours(bars, "backgroundColor"), strict=True)
    assert min((max(pair) + 0.05) / (min(pair) + 0.05) for pair in pairs) >= 4.5

    browser.press("Tab", "Enter")
    assert (colours(".card", "backgroundColor")[0] < 0.5) == (scheme == "light")


def test_a_narrow_screen_needs_no_sideways_scrolling(browser, job):
    browser.open(job, width=320)
    browser.each("details", "node.open = true")
    browser.each("#chart", "node.focus()")
    browser.press("ArrowRight")
    assert (
        max(browser.each("main *:not(#chart *), h1", "node.getBoundingClientRect().right")) <= 320
    )
    assert browser.evaluate("document.documentElement.scrollWidth") == 320


def test_without_scripts_only_the_timeline_is_missing(browser, job):
    browser.open(job, script=False)
    [text] = browser.each("body")
    assert "libcudnn.so.8" in browser.each(".finding")[0] and "libcublas.so.11" in text
    assert "The timeline needs JavaScript." in text and "Show all" not in text


@pytest.mark.parametrize("process", [Member(), Member().open("x.so", 0, 0)])
def test_a_trace_with_nothing_to_draw_raises_no_error(browser, lab, page, process):
    browser.open(page(job_write(lab, process)))
    assert browser.each(".badge") == ["no problem found"] and not browser.complaints()


def flames_job(lab, ranks=2, late=1, seconds=10):
    """Each rank imports for 2 s. Then the late one computes until 8 s, while the others wait."""
    names = ["main", "prepare", MARKUP, "barrier", "train"]
    lines = [
        {"ev": "watch", "pid": 99, "t": 0, "start": Member().events[0]["start"], "host": "node1"}
    ]
    for number, name in enumerate(names, 1):
        lines.append(
            {"ev": "function", "id": number, "code": {"file": "/w/job.py", "function": name}}
        )

    def part(length, path, **fields):
        return {
            "us": length * 10**6,
            "state": "computing",
            "owner": path[-1],
            "path": path,
            **fields,
        }

    for rank in range(ranks):
        waiting = [part(6, [1, 4], activity="peers", what="barrier", state="waiting")]
        middle = [part(2, [1, 2]), part(4, [1, 2, 3])] if rank == late else waiting
        parts = [part(2, [1], activity="import"), *middle, part(seconds - 8, [1, 5])]
        own = {"pid": 100 + rank}
        lines.append({"ev": "watched", **own, "ppid": 99, "program": "python", "python": "3.12"})
        if rank != late:
            seen = {
                "from": 2 * 10**9,
                "place": "collective",
                "what": "barrier",
                "numbered": True,
                "rank": rank,
            }
            lines.append({"ev": "stand", **own, "t": 3 * 10**9, "seen": seen})
            lines.append({"ev": "stand_on", **own, "t": 8 * 10**9, "outcome": "moved"})
        lines.append({"ev": "samples", **own, "t": seconds * 10**9, "from": 0, "parts": parts})
    folder = job_write(
        lab, *[Member(100 + rank, rank=rank).exit(at=seconds) for rank in range(ranks)]
    )
    lab.write(folder / "watch.jsonl", "".join(json.dumps(line) + "\n" for line in lines))
    return folder


def flame_bars(browser, row):
    return browser.each(
        ".flame", "[...node.querySelectorAll('.span')].map((bar) => bar.innerText)"
    )[row]


def test_each_rank_has_a_flame_and_the_late_one_is_first(browser, lab, page):
    browser.open(page(flames_job(lab)))
    assert browser.each(".flame > button") == ["rank 1\nkept others waiting", "rank 0"]
    assert {"main", "prepare", MARKUP, "train"} <= set(flame_bars(browser, 0))
    assert "peers barrier" in flame_bars(browser, 1)
    assert bar(browser, "prepare")[0] == [0.2, 0.8] and bar(browser, "barrier")[0] == [0.2, 0.8]
    assert not browser.evaluate("window.ran") and not browser.complaints()


def test_the_keyboard_drills_into_a_flame_and_back(browser, lab, page):
    browser.open(page(flames_job(lab)))
    browser.each("#chart", "node.focus()")
    browser.press("ArrowRight")
    while not browser.each(".flame .selected"):
        browser.press("ArrowDown")
    browser.press("ArrowDown")
    assert selected(browser).startswith("main 10.0 s")
    assert browser.each("#selection button") == ["prepare 6.00 s", "train 2.00 s"]
    browser.press("ArrowDown", "Enter")
    assert bar(browser, "prepare")[0] == [0.037, 0.963]
    browser.press("ArrowDown")
    assert selected(browser).startswith(f"{MARKUP} 4.00 s") and not browser.evaluate("window.ran")
    browser.press("Escape", "ArrowUp", "ArrowRight")
    assert selected(browser).startswith("train") and bar(browser, "prepare")[0] == [0.2, 0.8]

    browser.press("Tab", "Enter")
    assert selected(browser).startswith("main")
    assert browser.evaluate("document.activeElement.id") == "chart" and not browser.complaints()


def test_of_many_ranks_the_late_one_is_drawn_and_the_others_unfold(browser, lab, page):
    file = page(flames_job(lab, ranks=512, late=400))
    browser.open(file, height=4000)
    assert file.stat().st_size < 300_000 and len(browser.each(".flame")) == 64
    assert browser.each(".flame > button")[0].startswith("rank 400")
    assert "448 of 512 ranks" in browser.each("#timeline")[0]
    assert "prepare" in flame_bars(browser, 0) and "barrier" not in flame_bars(browser, 1)
    box = browser.each(".flame > button", BOX)[1]
    for kind in ("Pressed", "Released"):
        browser.mouse(kind, box["x"] + 9, box["y"] + 9, button="left", clickCount=1)
    assert "barrier" in flame_bars(browser, 1)


def test_the_view_of_a_long_job_opens_on_its_start(browser, lab, page):
    browser.open(page(flames_job(lab, seconds=3600)))
    assert bar(browser, "prepare")[0] == [0.2, 0.8]
