#!/usr/bin/python3
"""Checks a report in headless Chromium at desktop and phone width, and in print.

    plots/tests/browser.py DIR/index.html OUT [TEXT...]

Each TEXT must show on the page as typed. OUT gets screenshots and print.pdf to look at. It needs
chromium, chromedriver and Selenium (on Debian: chromium-driver python3-selenium).
"""

import argparse
import base64
import os
import shutil
import sys
from pathlib import Path

from selenium import webdriver
from selenium.webdriver.chrome.service import Service

# The width in CSS pixels. That of print is an A4 page inside its margins.
VIEWS = {"desktop": 1280, "phone": 375, "print": 688}
SHOT_HEIGHT = 1600

FIND_FAULTS = """
const [printing, texts] = arguments, faults = [], page = document.documentElement;
if (page.scrollWidth > page.clientWidth) faults.push("the page scrolls sideways");
for (const box of document.querySelectorAll(".scroll"))
    if (printing && box.scrollWidth > box.clientWidth + 1) faults.push("a table is cut off");
for (const figure of document.querySelectorAll("figure")) {
    const shown = [...figure.querySelectorAll("img")].filter(image => image.offsetWidth);
    if (shown.length != 1 || !shown[0].naturalWidth) faults.push(figure.id + " does not show");
    else if (shown[0].offsetWidth < 0.75 * shown[0].naturalWidth)
        faults.push(figure.id + " is too small to read");
}
for (const link of document.links)
    if (!document.getElementById(link.hash.slice(1))) faults.push("broken link: " + link.href);
for (const entry of performance.getEntriesByType("resource")) faults.push("fetched " + entry.name);
const scoreboard = document.querySelector(".scoreboard table");
if (page.clientWidth >= 1280 && scoreboard && scoreboard.getBoundingClientRect().top > 400)
    faults.push("the scoreboard is not on the first screen");
if (document.scripts.length) faults.push("the page has a script");
for (const text of texts)
    if (!document.body.innerText.includes(text)) faults.push("not shown as typed: " + text);
return faults;
"""


def find_program(name: str) -> str:
    return shutil.which(name) or sys.exit(f"{name} is not on PATH")


def start_browser() -> webdriver.Chrome:
    options = webdriver.ChromeOptions()
    options.binary_location = find_program("chromium")
    for flag in ("headless", "disable-gpu", "disable-quic", "no-first-run", "hide-scrollbars",
                 "disable-background-networking", "disable-component-update", "disable-sync"):
        options.add_argument("--" + flag)
    if os.geteuid() == 0:
        options.add_argument("--no-sandbox")  # Chromium does not start as root with it.
    options.set_capability("goog:loggingPrefs", {"browser": "WARNING"})
    return webdriver.Chrome(service=Service(find_program("chromedriver")), options=options)


def check_view(browser: webdriver.Chrome, view: str, page: Path, out: Path,
               texts: list[str]) -> list[str]:
    printing = view == "print"
    browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", {
        "width": VIEWS[view], "height": SHOT_HEIGHT, "deviceScaleFactor": 1, "mobile": False})
    browser.execute_cdp_cmd("Emulation.setEmulatedMedia", {"media": "print" if printing else ""})
    browser.get(page.resolve().as_uri())
    if printing:
        pdf = browser.execute_cdp_cmd("Page.printToPDF", {"paperWidth": 8.27, "paperHeight": 11.69})
        (out / "print.pdf").write_bytes(base64.b64decode(pdf["data"]))
    else:
        browser.save_screenshot(str(out / f"{view}-top.png"))
        for section in browser.find_elements("css selector", "section"):
            browser.execute_script("arguments[0].scrollIntoView()", section)
            browser.save_screenshot(str(out / f"{view}-{section.get_attribute('id')}.png"))
    browser.execute_script("document.querySelectorAll('details').forEach(each => each.open = true)")
    faults: list[str] = browser.execute_script(FIND_FAULTS, printing, texts)
    return faults + [entry["message"][:200] for entry in browser.get_log("browser")]


def main() -> int:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("page", type=Path)
    parser.add_argument("out", type=Path)
    parser.add_argument("texts", nargs="*")
    arguments = parser.parse_args()
    if not arguments.page.is_file():
        parser.error(f"{arguments.page} is not a file")
    arguments.out.mkdir(parents=True, exist_ok=True)
    failed = False
    with start_browser() as browser:
        for view in VIEWS:
            faults = check_view(browser, view, arguments.page, arguments.out, arguments.texts)
            print(f"{view}: {'; '.join(faults) or 'ok'}")
            failed |= bool(faults)
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
