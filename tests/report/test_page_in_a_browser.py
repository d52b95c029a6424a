import shutil

import pytest

from graphkin.cli import run
from tests.cli.samples import AFTER, BEFORE, HOSTILE, KEEPER, TEAM, WRAPPED, hostile_machine, save

playwright = pytest.importorskip("playwright.sync_api")
CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
QUIET = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="needs chromium on PATH")


@pytest.fixture(scope="module")
def browser():
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=CHROMIUM, args=QUIET)


@pytest.fixture
def page_of(browser, tmp_path):
    """Opens a command's page, and checks afterwards that it raised no error and asked for nothing else."""
    page, file = browser.new_page(viewport={"width": 1200, "height": 700}, offline=True), tmp_path / "page.html"
    requests, errors = [], []
    page.on("request", lambda request: requests.append(request.url))
    page.on("pageerror", lambda error: errors.append(error))
    page.on("console", lambda message: errors.append(message.text))

    def opened(*command):
        assert run([*map(str, command), "--html", str(file)]) < 2
        page.goto(file.as_uri())
        return page

    yield opened
    page.close()
    assert (requests, errors) == ([file.as_uri()], [])


def box(page, title):
    return page.locator("section.open .box", has=page.locator(f'text.title:text-is("{title}")'))


def test_pan_zoom_and_fit(page_of):
    page = page_of("show", BEFORE)
    start = box(page, "Dock").bounding_box()
    page.mouse.move(400, 100)
    page.mouse.down()
    page.mouse.move(450, 130, steps=3)
    page.mouse.up()
    moved = box(page, "Dock").bounding_box()
    assert (moved["x"] - start["x"], moved["y"] - start["y"]) == pytest.approx((50, 30), abs=1)
    page.mouse.wheel(0, -200)
    page.wait_for_timeout(200)
    assert box(page, "Dock").bounding_box()["width"] > 1.3 * start["width"]
    page.get_by_text("Fit").click()
    assert box(page, "Dock").bounding_box() == pytest.approx(start, abs=1)


def test_clicking_a_change_brings_it_into_view_and_back(page_of):
    page = page_of("diff", BEFORE, AFTER)
    for _ in range(5):
        page.get_by_title("Zoom in").click()
    page.locator("nav button", has_text="SoundAlarm").click()
    assert page.locator(".found .title").all_text_contents() == ["SoundAlarm"]
    playwright.expect(box(page, "SoundAlarm")).to_be_in_viewport(ratio=1)
    page.get_by_text("Fit").click()
    box(page, "Follow").click()
    assert page.locator("nav .chosen b").text_content() == "Follow"


def test_pointing_at_a_node_lights_its_partner(page_of):
    page = page_of("compare", KEEPER, WRAPPED)
    box(page, "Kick").first.hover()
    assert [figure.locator(".lit .title").all_text_contents() for figure in page.locator("figure").all()] == [
        ["Kick"]
    ] * 2


def test_a_hit_opens_beside_the_query(page_of):
    page = page_of("search", KEEPER, TEAM, "-k", 3)
    assert box(page, "AvoidCollisions").count() == 0
    page.locator("nav button").nth(1).click()
    assert box(page, "AvoidCollisions").is_visible() and box(page, "CoverGoal").count() == 2


def test_a_cluster_is_found_in_the_heat_map(page_of):
    page = page_of("pairs", TEAM, "--min-similarity", 0.6)
    assert page.locator("section.open :is(.on-dark, .on-pale)").count() == 15 * 15
    page.locator("nav button[data-key=k1]").click()
    assert page.locator(".cluster.found").count() == 1


def test_hostile_labels_are_shown_and_do_nothing(page_of, tmp_path):
    page = page_of("show", save(tmp_path / "a.json", hostile_machine(HOSTILE, HOSTILE[0])))
    assert page.title() == HOSTILE[0]
    assert page.locator("nav b").all_text_contents()[:4] == HOSTILE[:4]
    assert page.evaluate("window.hacked") is None
