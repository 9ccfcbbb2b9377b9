"""Debian's Chromium, without a display."""

import os

from selenium import webdriver
from selenium.webdriver.chrome.service import Service

os.environ["no_proxy"] = "localhost,127.0.0.1"


def chromium(height):
    options = webdriver.ChromeOptions()
    for flag in ("--headless", "--no-sandbox", "--no-proxy-server", "--disable-dev-shm-usage"):
        options.add_argument(flag)
    options.add_argument(f"--window-size=1280,{height}")
    return webdriver.Chrome(service=Service("/usr/bin/chromedriver"), options=options)


def errors_of(browser):
    return [entry for entry in browser.get_log("browser") if entry["level"] == "SEVERE"]
