"""The benchmark's part for `workbench kit`: its size, how long it takes to open, and a step."""

import statistics
import threading
import time
from functools import partial
from http.server import ThreadingHTTPServer
from pathlib import Path

import psutil

from tests import browser
from tests.workspace.kit.conftest import Host
from workbench.workspace.kit import building

STEP = """async () => {
    const before = document.querySelector('.wb-answers button'), began = performance.now();
    (document.querySelector('.wb-keys button') ? before.nextElementSibling : before).click();
    while ([before, null].includes(document.querySelector('.wb-answers button')))
        await new Promise(requestAnimationFrame);
    return performance.now() - began;
}"""


def browsers_seconds():
    ours = [each for each in psutil.Process().children(recursive=True) if "chrom" in each.name()]
    return sum(sum(each.cpu_times()[:2]) for each in ours)


def kit():
    browser.need("npm")
    recipe = building.recipe_for("matrix", encounters=["4 Brawler v 5 Brawler"])
    building.build(recipe, folder := Path("kit").absolute(), say=lambda words: None)
    size = sum(file.stat().st_size for file in folder.rglob("*.*"))
    print(f"Kit: {size / 1e6:.1f} MB, or {Path('kit.zip').stat().st_size / 1e6:.1f} MB zipped")
    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(Host, directory=str(folder)))
    threading.Thread(target=server.serve_forever, daemon=True).start()
    with server, browser.chromium() as chromium:
        page = chromium.new_context(viewport={"width": 390, "height": 800}, reduced_motion="reduce").new_page()
        for visit in ("first", "second"):
            used, began = browsers_seconds(), time.perf_counter()
            page.goto(f"http://127.0.0.1:{server.server_port}/")
            page.wait_for_selector("body:not(.loading)", timeout=180_000)
            took, used = time.perf_counter() - began, browsers_seconds() - used
            print(f"Kit, {visit} visit: ready in {took:.1f} s, with {used:.1f} s of processor time")
            page.get_by_text("Ready to play offline").wait_for()
        browser.press(page, "Start the fight")
        page.locator(".wb-answers button").first.wait_for()
        used, clicks = browsers_seconds(), [time.sleep(0.5) or page.evaluate(STEP) for _ in range(25)]
        print(
            f"Kit, a step with 9 fighters: median {statistics.median(clicks):.0f} ms, slowest {max(clicks):.0f};"
            f" {40 * (browsers_seconds() - used):.0f} ms of processor time each"
        )
        server.shutdown()
