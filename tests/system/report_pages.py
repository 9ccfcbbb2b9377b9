"""Uses the pages in a folder's compare/ and bsdf/: report_pages.py FOLDER [SCREENSHOT_FOLDER]."""

import csv
import sys
from pathlib import Path
from xml.etree import ElementTree

from browser import chromium, errors_of
from selenium.webdriver import ActionChains
from selenium.webdriver.common.actions.wheel_input import ScrollOrigin
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.ui import Select

folder = Path(sys.argv[1])


def element(name):
    return browser.find_element(By.ID, name)


def finish(name):
    assert errors_of(browser) == []
    assert browser.execute_script("return [...document.images].every(image => image.naturalWidth > 0)")
    assert browser.find_elements(By.CSS_SELECTOR, "b, i") == []
    for figure in (folder / name).glob("*.svg"):
        ElementTree.parse(figure)
        assert figure.name == "insets.svg" or figure.with_suffix(".csv").exists()
    if len(sys.argv) > 2:
        browser.save_screenshot(f"{sys.argv[2]}/{name}.png")


def colour_at(x, y, canvas=0):
    script = f"""const canvas = document.querySelectorAll('canvas')[{canvas}];
        return [...canvas.getContext('2d').getImageData({x} * canvas.width, {y} * canvas.height, 1, 1).data]"""
    return browser.execute_script(script)


def check_comparison():
    browser.get((folder / "compare/index.html").as_uri())
    assert element("title").text == '=<i>"box".xml'
    assert "</script><b>" in element("results").text
    assert [cell.text[:6] for cell in browser.find_elements(By.CLASS_NAME, "biased")] == ["BIASED"]
    with (folder / "compare/results.csv").open() as table:
        assert next(csv.DictReader(table))["scene"] == '\'=<i>"box".xml'

    # The ceiling is lit only by bounces: by mis on the left, and not by whitted on the right.
    assert colour_at(0.3, 0.06)[0] > 30 and colour_at(0.7, 0.06)[0] < 5
    element("split").send_keys(Keys.END)
    assert colour_at(0.7, 0.06)[0] > 30
    wall = colour_at(0.5, 0.3)
    element("exposure").send_keys(Keys.RIGHT * 4)
    assert colour_at(0.5, 0.3)[0] > 1.25 * wall[0]
    element("exposure").send_keys(Keys.LEFT * 4)

    red_wall = colour_at(0.08, 0.5, canvas=4)
    assert red_wall[0] > 2 * red_wall[1]
    for _ in range(4):
        ActionChains(browser).scroll_from_origin(ScrollOrigin.from_element(element("main")), 0, -100).perform()
    zoomed = colour_at(0.08, 0.5, canvas=4)
    assert zoomed[0] < 2 * zoomed[1]
    element("reset").click()

    for show in ("error", "flip"):
        Select(element("show")).select_by_value(show)
        assert sum(colour_at(0.3, 0.06, canvas=2)) > sum(colour_at(0.3, 0.06, canvas=1))
    Select(element("show")).select_by_value("bias")
    darker, agreeing = colour_at(0.3, 0.06, canvas=2), colour_at(0.3, 0.06, canvas=1)
    assert darker[2] > darker[0] + 40 and agreeing[2] == agreeing[0]
    Select(element("show")).select_by_value("picture")
    element("split").send_keys(Keys.LEFT * 400)
    finish("compare")


def check_workbench():
    browser.get((folder / "bsdf/index.html").as_uri())
    assert "<b>&glass.xml: passes" in element("checks").text
    assert "ns to evaluate" in element("balls").text
    assert len(element("strips").find_elements(By.TAG_NAME, "img")) == 6
    before = element("plots").find_element(By.TAG_NAME, "img").get_attribute("src")
    element("angle").send_keys(Keys.RIGHT)
    assert element("degrees").text == "60"
    assert element("plots").find_element(By.TAG_NAME, "img").get_attribute("src") != before
    assert len(element("maps").find_elements(By.TAG_NAME, "img")) == 3
    with (folder / "bsdf/polar-45.csv").open() as table:
        peak = max((row for row in csv.reader(table) if row[0] == "ggx"), key=lambda row: float(row[2]))
    assert abs(float(peak[1]) - 45) < 3
    finish("bsdf")


with chromium(height=2100) as browser:
    check_comparison()
    check_workbench()
