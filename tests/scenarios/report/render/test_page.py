"""--format html, as a file. test_browser.py has what needs a browser."""

import json
from html.parser import HTMLParser

from harness.written_job import Member, job_write

MARKUP = """'"><img src=x onerror=alert(1)><!--<script>{{>page.js}}&amp;"""


class Parsed(HTMLParser):
    def __init__(self, file):
        super().__init__()
        self.tags, self.words, self.timeline = [], [], None
        self.feed(file.read_text())
        self.text = " ".join(self.words)

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        if self.cdata_elem is None:
            self.words += data.split()
        elif self.tags[-1][1].get("id") == "timeline-data":
            self.timeline = json.loads(data)

    def sections(self):
        return [attributes["id"] for tag, attributes in self.tags if tag == "section"]


def test_the_page_says_all_that_the_json_report_does_findings_first(lab, page):
    old = lab.library("cuda/libcudnn.so.7")
    trace = lab.launched([lab.opener(), "libcudnn.so.8"], env={"LD_LIBRARY_PATH": old.parent}).trace
    parsed, report = Parsed(page(trace)), lab.report(trace)
    [finding], [library] = report["findings"], report["libraries"]
    expected = [finding["id"], finding["headline"], library["name"], *library["search"]]
    expected += [line.split(": ", 1)[-1] for line in finding["evidence"]]
    expected += [fix.get(part, "") for fix in finding["fixes"] for part in ("summary", "command")]
    assert [text for text in expected if " ".join(text.split()) not in parsed.text] == []
    assert parsed.sections() == ["failure", "findings", "libraries", "timeline"]
    assert not [tag for tag in parsed.tags if {"src", "href"} & tag[1].keys()]


def test_redirects_and_gaps_are_shown(lab, page):
    target = lab.library("other/libcudnn.so.8")
    env = {"CUDATRACE_REDIRECT": f"libcudnn.so.8={target}"}
    trace = lab.preloaded([lab.opener(), "libcudnn.so.8"], env).trace
    lab.write(trace / "empty.jsonl", "")
    text = Parsed(page(trace)).text
    assert f"redirected libcudnn.so.8 to {target} keep" in text
    assert "The trace is incomplete" in text


def test_markup_in_any_text_adds_no_element(lab, page):
    def parsed(text):
        process = Member(host=text, argv=[text, f"</script></title>{text}"])
        process.open(f"/{text}/libcudnn.so.8", error=f"</script>{text}")
        process.open("libcublas.so.11", 3, path=f"/{text}/libcublas.so.11")
        process.compile(f"/{text}", 5, 9)
        return Parsed(page(job_write(lab, process.exit(1, at=14))))

    def shape(result):
        return [(tag, [*attributes]) for tag, attributes in result.tags]

    marked = parsed(MARKUP)
    assert shape(marked) == shape(parsed("plain"))
    assert f"/{MARKUP}/libcublas.so.11" in marked.text
    assert f"</script>{MARKUP}" in marked.timeline["texts"]


def test_bytes_that_are_not_text_are_spelt_out(lab, page):
    path = "/caf\uefe9/\u202e\x1b/libcublas.so.11"
    parsed = Parsed(page(job_write(lab, Member().open("libcublas.so.11", path=path))))
    shown = r"/caf\xe9/\xe2\x80\xae\x1b/libcublas.so.11"
    assert shown in parsed.text and shown in parsed.timeline["texts"]


def test_jit_time_is_shown_by_library_with_its_basis(lab, page):
    process = Member().start_driver()
    process.module("/opt/libcudnn.so.7", 1, 80)
    process.module("/opt/libcublas.so.10", 90, 20)
    process.module("/opt/libcufft.so.10", 110, 0.1, fit="native")
    parsed = Parsed(page(job_write(lab, process.exit(at=120))))
    assert "1m 40s by the driver (2 compiles), inferred from loads of PTX" in parsed.text
    assert "cuDNN by the driver, inferred 1m 20s cuBLAS by the driver, inferred 20 s" in parsed.text
    assert [a["style"] for _, a in parsed.tags if "style" in a] == ["width: 100%", "width: 25%"]
    assert "#" not in parsed.text
    [thread] = parsed.timeline["processes"][0]["threads"]
    categories = [parsed.timeline["texts"][span[4]] for span in thread["spans"] if span[1]]
    assert categories == ["gpu", "compile", "compile", "gpu"]


def test_a_run_with_no_gpu_work_says_so(lab, page):
    parsed = Parsed(page(lab.launched(["true"]).trace))
    assert (
        "no problem found" in parsed.text
        and "No request for a GPU library was seen." in parsed.text
    )
    assert parsed.sections() == ["libraries", "timeline"] and parsed.timeline is None


def test_of_1024_ranks_the_odd_and_the_slowest_are_drawn(lab, page):
    def rank(number):
        process = Member(1000 + number, host=f"node{number // 8}", rank=number)
        folder = "/old" if number == 37 else "/new"
        process.open(
            "libcudnn.so.8", 1, 900 if number == 700 else 9, path=f"{folder}/libcudnn.so.8"
        )
        return process.exit(at=1000)

    file = page(job_write(lab, *map(rank, range(1024))))
    parsed = Parsed(file)
    drawn = {process["name"]: process["place"] for process in parsed.timeline["processes"]}
    assert drawn["rank 37: python"] == "pid 1037 on node4"
    assert drawn["rank 700: python"].startswith("pid 1700 on node87, the slowest of")
    assert f"Not drawn: {1024 - len(drawn)} of 1024 processes." in parsed.text
    assert "1024 ranks" in parsed.text and "Slowest start: rank 700 on node87" in parsed.text
    assert "1023 of 1024 processes" in parsed.text and file.stat().st_size < 100_000


def test_of_too_many_calls_the_failed_and_the_longest_are_drawn(lab, page):
    process = Member().open("failed.so", 0, 0.001, error="no").open("long.so", 1, 5)
    for number in range(16_100):
        process.call("module", "cuModuleLoadData", 10 + number, 0.5)
    parsed = Parsed(page(job_write(lab, process)))
    assert {"failed.so", "long.so"} <= {*parsed.timeline["texts"]}
    assert "Not drawn: the 102 shortest calls." in parsed.text
