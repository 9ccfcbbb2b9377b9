"""Uses the watch page of a running render: watch_page.py ADDRESS PROCESS_ID [SCREENSHOT]."""

import os
import signal
import socket
import sys
from array import array
from urllib.error import HTTPError
from urllib.parse import urlsplit
from urllib.request import ProxyHandler, Request, build_opener

from browser import chromium, errors_of
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.ui import WebDriverWait

address, process = sys.argv[1], int(sys.argv[2])


def status_of(path, **request):
    try:
        return build_opener(ProxyHandler({})).open(Request(address + path, **request)).status
    except HTTPError as error:
        return error.code


def check_server():
    assert status_of("status") == 200
    assert status_of("status", headers={"Host": "example.org"}) == 403
    assert status_of("probe?x=200&y=0&sample=0") == 400
    assert status_of("box.exr") == 404
    assert status_of("status", data=b"") >= 400
    # Linux gives all of 127.0.0.0/8 to the loopback, so a server on every address would answer here.
    with socket.socket() as other:
        assert other.connect_ex(("127.0.0.2", urlsplit(address).port)) != 0


def check_tone_map():
    def brightest(query):
        return max(array("f", build_opener(ProxyHandler({})).open(address + "picture" + query).read()))

    # The lamp's radiance is 18, and the render's tone map adds a stop: 36 / 64 is 0.776 in sRGB.
    assert abs(brightest("") - 18) < 0.5
    assert abs(brightest("?exposure=-6") - 0.776) < 0.02


def check_page(browser):
    def element(name):
        return browser.find_element(By.ID, name)

    def wait_for(condition):
        WebDriverWait(browser, 60).until(lambda _: condition())

    def colour_at(x, y):
        return browser.execute_script(f"return [...picture.getContext('2d').getImageData({x}, {y}, 1, 1).data]")

    browser.get(address)
    wait_for(lambda: element("checkpoint_age").text.endswith("ago"))
    first = float(element("spp").text)
    wait_for(lambda: float(element("spp").text) > max(2 * first, 64))
    assert element("title").text == "<i>box.xml"
    assert 0 < float(element("noise").text) < 0.2
    assert element("time_left").text.startswith("4m")
    assert browser.execute_script("return document.querySelector('polyline').points.length") >= 2

    check_tone_map()
    red_wall, green_wall = colour_at(15, 100), colour_at(185, 100)
    assert red_wall[0] > 2 * red_wall[1] and green_wall[1] > green_wall[0]
    element("exposure").send_keys(Keys.RIGHT * 4)
    assert colour_at(15, 100)[0] > 1.25 * red_wall[0]
    element("exposure").send_keys(Keys.LEFT * 4)

    assert element("lights").text == "lamp"
    element("light0").send_keys(Keys.HOME)
    wait_for(lambda: colour_at(15, 100)[:3] == [0, 0, 0])
    element("light0").send_keys(Keys.RIGHT * 56)
    wait_for(lambda: 1.25 * red_wall[0] < colour_at(15, 100)[0] < 1.5 * red_wall[0])
    assert element("scales").text == "--scale 'lamp=2'"

    element("show_noise").click()
    assert colour_at(17, 97) == colour_at(30, 110) and colour_at(15, 100)[2] > 2 * red_wall[2]
    element("show_noise").click()

    element("picture").click()
    wait_for(lambda: "Sample 3" in element("paths").text)
    assert "<b>wall" in element("paths").text and "diffuse reflection" in element("paths").text
    element("more").click()
    wait_for(lambda: "Sample 7" in element("paths").text)
    assert errors_of(browser) == []
    if len(sys.argv) > 3:
        browser.save_screenshot(sys.argv[3])

    os.kill(process, signal.SIGTERM)
    wait_for(lambda: element("ended").is_displayed())


check_server()
with chromium(height=1100) as opened:
    check_page(opened)
