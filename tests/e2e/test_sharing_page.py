"""The HTML page in headless Chromium, which opens only local files.

Tests of the same page stand together, so that it is loaded once.
"""
import itertools
import os
import re
import shutil

import pytest

from made_up import job, write_fapp
from paged import HOTTEST_CODE, write_profiled
from reporting import Reporter, Values
from shared_reports import shows
from test_hot_spots import make_run

webdriver = pytest.importorskip(
    "selenium.webdriver", reason="Selenium is not installed; run scripts/install-packages browser")
Keys = webdriver.Keys

QUIET = ("--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking "
         "--disable-component-update --disable-sync --disable-dev-shm-usage").split()
HOSTILE = ["<script>", "</script><script>window.ran=1</script>", "<!--<img src=x onerror=ran=1>",
           "行列 \"a\" \\ &amp;"]


class Tab:
    def __init__(self, driver, folder):
        self.driver, self.folder, self.visits = driver, folder, itertools.count()

    def open(self, name, width=800):
        """At its first view. Loading costs most, so a page that is open gets a new fragment."""
        self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", {
            "width": width, "height": 800, "deviceScaleFactor": 1, "mobile": False})
        self.driver.get(f"{self.folder.as_uri()}/{name}#visit={next(self.visits)}")

    def run(self, script, *arguments):
        """After any change of address that is still on its way."""
        return self.driver.execute_script(
            "return new Promise(done => requestAnimationFrame(() => setTimeout(done)))"
            f".then(() => {{ {script} }})", *arguments)

    def texts(self, selector):
        return self.run("return [...document.querySelectorAll(arguments[0])]"
                        ".filter(e => e.checkVisibility()).map(e => e.textContent)", selector)

    def find(self, selector):
        return self.run("return document.querySelector(arguments[0])", selector)

    def follow(self, text):
        self.run("")
        self.driver.find_element("link text", text).click()

    def press(self, *keys):
        self.run("")
        webdriver.ActionChains(self.driver).send_keys(*keys).perform()

    def pick(self, region):
        self.run("const picker = document.querySelector('select'); picker.value = arguments[0];"
                 "picker.dispatchEvent(new Event('change'))", region)

    def region(self):
        return self.run("return document.querySelector('select').value")

    def click(self, selector, text):
        """The first whose text starts so."""
        self.run("[...document.querySelectorAll(arguments[0])]"
                 ".find(e => e.textContent.startsWith(arguments[1])).click()", selector, text)

    def view(self, name):
        self.click(".tabs a", name)

    def hint_at(self, selector):
        return self.run("document.querySelector(arguments[0])"
                        ".dispatchEvent(new MouseEvent('mouseover', {bubbles: true}));"
                        "return document.querySelector('#hint').textContent", selector)

    def is_in_sight(self, selector):
        """Both its ends are on the screen, and nothing lies over them."""
        return self.run("""const element = document.querySelector(arguments[0]);
            const box = element.getBoundingClientRect();
            return [[box.left + 3, box.top + 3], [box.right - 3, box.bottom - 3]]
                .every(point => element.contains(document.elementFromPoint(...point)))
            """, selector)

    def focused(self):
        return self.run("return document.activeElement.textContent")

    def tab_to(self, text):
        for _ in range(8):
            self.press(Keys.TAB)
            if self.focused() == text:
                return
        pytest.fail(f"Tab does not reach {text}")


@pytest.fixture(scope="module")
def browser(pa_report, tmp_path_factory):
    chromium, driver_program = shutil.which("chromium"), shutil.which("chromedriver")
    if not chromium or not driver_program:
        pytest.skip("Chromium is not installed; run scripts/install-packages browser")
    folder = tmp_path_factory.mktemp("page")
    report = Reporter(pa_report, folder)
    report.done("-o", "job.html", "-o", "job.csv",
                write_fapp(folder / "<b>job", job(2, 3, ("all", "kernel:1", *HOSTILE))))
    report.done("-o", "sampled.html", make_run(folder / "sampled"))
    profiled = write_profiled(folder / "profiled")
    report.done("-o", "profiled.html", profiled)
    report.done("-o", "compared.html", "--compare", profiled, write_profiled(folder / "again"))
    (folder / "few.yaml").write_text(
        "format: cyclebook-template 1\nextends: default\nrow_budget: 150\n")
    report.done("-o", "ranks.html", "--template", "few.yaml",
                write_fapp(folder / "ranks", job(20, 2, ("all", *"bcdefg")), (1, 2)))
    options = webdriver.ChromeOptions()
    options.binary_location = chromium
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    as_root = [] if os.geteuid() else ["--no-sandbox"]
    for flag in [*QUIET, f"--user-data-dir={folder}/profile", *as_root]:
        options.add_argument(flag)
    with webdriver.Chrome(service=webdriver.chrome.service.Service(driver_program),
                          options=options) as driver:
        yield Tab(driver, folder)


@pytest.fixture
def tab(browser):
    """A script's error, or a request that the page's policy refuses, would be logged."""
    yield browser
    assert browser.driver.get_log("browser") == []


def test_the_keyboard_drills_from_the_job_to_a_thread(tab):
    busy = {(row.process, row.thread): row.counts["cpu_ns"]
            for row in job(2, 3, ("all", "kernel:1", *HOSTILE)) if row.region == "kernel:1"}
    slowest = max(busy, key=busy.get)[0]
    processes = [f"process {slowest}", f"process {1 - slowest}"]
    tab.open("job.html")
    tab.tab_to("Explore")
    tab.press(Keys.ENTER)
    assert tab.texts(".members a")[:2] == processes
    tab.tab_to(processes[0])
    tab.press(*[Keys.DOWN] * processes.index("process 1"), Keys.ENTER)
    threads = [f"process 1, thread {thread}"
               for thread in sorted(range(3), key=lambda thread: -busy[1, thread])]
    tab.tab_to(threads[0])
    tab.press(*[Keys.DOWN] * threads.index("process 1, thread 2"), Keys.ENTER)
    assert tab.texts(".trail li") == ["the job", "process 1", "process 1, thread 2"]

    numbers = Values((tab.folder / "job.csv").read_text()).numbers(1, 2, "kernel:1")
    assert shows(re.fullmatch(r"Region kernel:1, .*: (.*) s", tab.texts(".lead")[0])[1],
                 numbers["time"])
    part = tab.run("const part = document.querySelector('[aria-label^=\"FP operation wait\"]');"
                   "return part.offsetWidth / part.parentElement.offsetWidth")
    assert part == pytest.approx(numbers["cycle.exec.fp"] / numbers["time"], abs=.002)
    assert any(re.fullmatch(r"[\d.]+%!", text) for text in tab.texts(".figures .breached"))
    tab.driver.back()
    assert tab.texts(".trail li") == ["the job", "process 1"]


def test_a_band_tells_its_meaning_to_the_pointer_and_to_the_focus(tab):
    tab.open("job.html")
    assert tab.texts("#hint") == []
    band = tab.find("[aria-label^='mean: Commit 4']")
    tab.run("arguments[0].scrollIntoView({block: 'center'})", band)
    webdriver.ActionChains(tab.driver, duration=0).move_to_element(band).perform()
    assert "Four instructions completed" in tab.texts("#hint")[0]
    tab.driver.execute_cdp_cmd("Input.dispatchMouseEvent", {"type": "mouseMoved", "x": 0, "y": 0})
    tab.run("arguments[0].focus()", band)
    tab.press(Keys.RIGHT, Keys.UP)
    assert re.match(r"0\.0: Commit 3 [\d.]+ sThree instructions", tab.texts("#hint")[0])
    tab.press(Keys.ESCAPE)
    assert tab.texts("#hint") == []


def test_any_regions_name_is_text_and_can_be_picked(tab):
    tab.open("job.html")
    assert tab.texts("h1") == ["<b>job"] and tab.driver.title == "<b>job"
    names = tab.run("return [...document.querySelector('select').options].map(o => o.text)")
    assert names == ["kernel:1", "all", *HOSTILE]
    tab.follow("Explore")
    tab.run("document.querySelector('select').focus()")
    for name in names[1:]:
        tab.press(Keys.DOWN)
        assert tab.texts(".lead")[0].startswith(f"Region {name}, the job")
    tab.follow("Performance")
    tab.follow("process 1")
    assert tab.texts(".lead")[0].startswith(f"Region {HOSTILE[-1]}, process 1")
    assert tab.run("return [window.ran, document.scripts.length, document.images.length]") == [
        None, 2, 0]


def test_a_link_leads_to_its_cell_and_a_heading_sorts(tab):
    tab.open("job.html")
    tab.follow("L1D miss rate (% of accesses)")
    assert tab.texts("[aria-current=page]") == ["Cache"]
    assert tab.run("return document.activeElement.matches('td.target.breached')")
    tab.run("document.querySelector('th.number button').click()")
    counts = [int(text.replace(",", "")) for text in tab.texts(".grid td:nth-child(2)")]
    assert len(counts) == 9 and counts == sorted(counts, reverse=True)


def test_totals_stay_apart_from_what_they_add_up(tab):
    tab.open("job.html")
    tab.view("Cycle accounting")
    for _ in range(2):
        tab.click(".grid th button", "Time")
        tab.click("th button", "Share")
        assert tab.run("return [...document.querySelectorAll('.grid tbody tr')]"
                       ".map(row => row.className)") == ["total", *["subtotal"] * 2, *["plain"] * 6]
        assert tab.texts(".card:not(.grid) td.name")[-1] == "Total"


def test_a_pink_cell_leads_to_its_limit_and_the_sheet_counts_them(tab):
    tab.open("job.html", width=390)
    tab.view("Cache")
    assert tab.texts(".breaches")[0].startswith(
        f"{len(tab.texts('.grid .breached'))} values breach a threshold: L1D miss rate (9)")
    hint = tab.hint_at(".grid .breached")
    tab.click(".grid .breached a", "")
    metric, side, limit, _, why = tab.texts("tr:has(.target) td")[:5]
    assert tab.texts(".gap") == [why] and tab.is_in_sight(".gap span")
    assert (tab.texts("[aria-current=page]"), metric) == (["Thresholds"], "L1D miss rate")
    assert why and hint == f"Breaches its threshold: {side} {float(limit):g}{why}"


@pytest.mark.parametrize("name", ["job.html", "profiled.html"])
def test_every_view_fits_a_phone_and_loads_nothing(tab, name):
    tab.open(name, width=320)
    views = tab.run("return [...document.querySelectorAll('.tabs a')].map(a => a.hash)")
    assert len(views) > 10
    seen = tab.run("""return arguments[0].reduce((earlier, view) => earlier.then(async seen => {
            await new Promise(done => { onhashchange = done; location.hash = view; });
            const page = document.documentElement;
            return [...seen, [document.title, page.scrollWidth - page.clientWidth,
                Boolean(document.querySelector('main').innerText),
                performance.getEntriesByType('resource').length]];
        }), Promise.resolve([]))""", views)
    assert {title: state for title, *state in seen if state != [0, True, 0]} == {}
    assert len({title for title, *_ in seen}) == len(views)
    assert "://" not in (tab.folder / name).read_text()


def test_on_a_phone_a_findings_link_shows_the_lines_code(tab):
    tab.open("profiled.html", width=390)
    tab.click(".finding a", "grid.c:60")
    assert tab.texts("[aria-current=page]") == ["Source"]
    assert tab.texts("tr:has(.target) .code")[0].strip() == HOTTEST_CODE
    assert tab.is_in_sight("tr:has(.target) .code") and tab.is_in_sight(".target")


def test_the_flame_graph_keeps_its_chosen_box(tab):
    tab.open("profiled.html")
    tab.view("Callers")
    tab.click(".box", "copy")
    tab.view("Loops")
    tab.driver.back()
    assert tab.texts(".box span")[-2:] == ["main", "copy"]


@pytest.mark.parametrize("view, heading, column, order", [
    ("Loops", "Function", 2, ["add", "copy", "relax"]),
    ("Arrays", "Array", 1, ["of_add", "of_copy", "of_relax"]),
    ("Callers", "Function", 1, ["add", "copy", "main", "relax"]),
    ("Summary", "Region", 1, ["all", "setup", "sweep"])])
def test_text_sorts_in_every_kind_of_table(tab, view, heading, column, order):
    tab.open("profiled.html")
    tab.view(view)
    for wanted in (order, order[::-1]):
        tab.click(f"th:nth-child({column}) button", heading)
        texts = tab.texts(f"table:has([aria-sort]) td:nth-child({column})")
        assert [text.split()[0] for text in texts] == wanted


def test_the_region_stays_picked_and_the_views_follow_it(tab):
    tab.open("profiled.html")
    tab.pick("setup")
    assert tab.texts(".lead")[0].startswith("Region setup takes 2.0")
    for view in ("Waits", "Roofline", "Summary"):
        tab.view(view)
        captions = tab.texts("figcaption p")
        assert captions and all("egion setup" in caption for caption in captions), view
    tab.click("main a", "grid.c:60")
    assert (tab.texts("[aria-current=page]"), tab.region()) == (["Source"], "setup")
    assert tab.texts(".note") == ["The choice of region does not change this view."]
    for view in ("Loops", "Arrays", "Callers"):
        tab.view(view)
        assert "≈1.20" in tab.texts("main td"), view  # 60% of the region's 2 s


def test_explore_marks_the_slowest_as_load_balance_does(tab):
    tab.open("profiled.html")
    tab.view("Explore")
    assert tab.texts(".members li > :first-child")[:2] == ["thread 1 slowest", "thread 0"]
    tab.view("Load balance")
    assert "the slowest is thread 1," in tab.texts("main .text")[0]


def test_the_page_invites_no_edit(tab):
    tab.open("profiled.html")
    for view in ("Thresholds", "Waits"):
        tab.view(view)
        assert "edit" not in tab.texts("main")[0].lower()


def test_a_value_past_its_limit_says_why_it_is_not_pink(tab):
    tab.open("profiled.html")
    tab.view("Cycle accounting")
    assert tab.hint_at(".grid tr:last-child .exempt") == (
        "It is above 10, its limit, but is not pink"
        "The limit holds only for threads that do the program's work.")
    tab.view("Cache")
    assert "It is no fault where L1D miss rate (%) is at most 1.05 times" in tab.hint_at(".exempt")


@pytest.mark.parametrize("page, view, name", [
    ("profiled", "Loops", "grid.c:60"), ("profiled", "Arrays", "of_relax"),
    ("profiled", "Callers", "main"), ("compared", "Changes", "Speed-up")])
def test_a_wide_table_pins_the_column_that_names_its_rows(tab, page, view, name):
    tab.open(f"{page}.html", width=390)
    tab.view(view)
    assert tab.run("""const frame = document.querySelector('.scroll.card');
        frame.querySelector('td').scrollIntoView({block: 'center'});
        frame.scrollLeft = 9999;
        return frame.scrollLeft""") > 0
    assert tab.texts("td.pinned > span")[0].startswith(name) and tab.is_in_sight("td.pinned")


def test_the_focus_never_lies_under_a_pinned_part(tab):
    tab.open("ranks.html", width=390)
    tab.view("Cycle accounting")
    tab.run("[...document.querySelectorAll('.grid th button')].pop().focus()")
    for _ in range(3):
        tab.press(Keys.LEFT)
        assert tab.is_in_sight(":focus")
    tab.view("Thresholds")
    tab.run("""const frame = document.querySelector('.grid');
        frame.scrollIntoView();
        const [above, below] = [...frame.querySelectorAll('td a')].slice(2);
        frame.scrollTop = above.getBoundingClientRect().top - frame.getBoundingClientRect().top;
        below.focus({preventScroll: true})""")
    webdriver.ActionChains(tab.driver).key_down(Keys.SHIFT).send_keys(Keys.TAB).key_up(
        Keys.SHIFT).perform()
    assert tab.is_in_sight("td:has(:focus)")


def test_back_and_reload_keep_the_order_and_the_position(tab):
    tab.open("ranks.html", width=600)
    tab.view("Cycle accounting")
    unsorted = tab.texts(".grid .name a")
    tab.click(".grid th button", "Time")
    where = ("const frame = document.querySelector('.grid');"
             "return [scrollY, frame.scrollLeft, frame.innerText]")
    tab.run("document.querySelector('.grid').scrollLeft = 200; scrollTo(0, 900)")
    left = tab.run(where)
    assert left[:2] == [900, 200] and tab.texts(".grid .name a") != unsorted
    tab.click(".grid a", "process")
    assert tab.run("return scrollY") == 0 and tab.driver.title.startswith("Explore process")
    tab.driver.back()
    assert tab.run(where) == left
    tab.driver.refresh()
    assert tab.run(where) == left


def test_a_large_job_says_what_it_leaves_out(tab):
    tab.open("ranks.html")
    tab.view("Load balance")
    slowest = re.search(r"the slowest is (process \d+)", tab.texts("main .text")[0])[1]
    tab.view("Explore")
    listed = [text for text in tab.texts(".members li > :first-child") if "process" in text]
    assert listed[0] == f"{slowest} slowest"
    assert tab.texts(".note")[0].startswith(f"{len(listed)} of 20 processes are listed")
    tab.view("Cycle accounting")
    assert tab.texts("figure") and not tab.texts(".note")
    tab.pick("g")
    assert not tab.texts("figure") and "Region g has no chart" in tab.texts(".note")[0]


def test_a_thread_leads_to_its_own_lines_and_their_source(tab):
    tab.open("sampled.html")
    tab.follow("Explore")
    assert tab.texts("main td")[:2] == ["solve.c:10", "60.0"]
    tab.follow("thread 0")
    assert tab.texts("main td:nth-child(-n+2)") == [
        "solve.c:10", "60.0", "solve.c:11", "20.0", "solve.c:30", "20.0"]
    tab.driver.back()
    tab.follow("thread 1")
    assert "500 samples" in tab.texts("main h2")[0]
    assert "solve.c:30" not in tab.texts("main td")
    tab.follow("solve.c:10")
    assert tab.texts("tr:has(.target) .code") == ["    x = a[i];"]
