"""A built results/report.html, in headless Chromium. CI names this file."""

import json
import os
import re
import shutil
import subprocess

from tests.cohorts import ROOT

PROBE = """<script>addEventListener("load", () => document.title = JSON.stringify({
  images: [...document.images].map(image => image.naturalWidth),
  fetched: performance.getEntriesByType("resource").length,
  overflow: document.documentElement.scrollWidth - innerWidth,
  first: document.querySelector("h2").textContent,
  lost: [...document.links].filter(link => !document.querySelector(link.hash)).length,
}))</script>"""
QUIET = ["disable-gpu", "disable-quic", "no-first-run", "disable-background-networking"]
QUIET += ["disable-component-update", "disable-sync"]


def test_the_page_renders_whole_with_nothing_fetched(tmp_path):
    page = (ROOT / "results/report.html").read_text()
    # Without its policy, the page runs the probe and would fetch whatever it refers to.
    (tmp_path / "page.html").write_text(re.sub(r"<meta http-equiv=[^>]*>", PROBE, page))
    flags = [
        "headless",
        "dump-dom",
        "window-size=800,600",
        f"user-data-dir={tmp_path}",
        *QUIET,
    ]
    flags += ["no-sandbox"] * (os.geteuid() == 0)
    command = [
        shutil.which("chromium"),
        *(f"--{flag}" for flag in flags),
        (tmp_path / "page.html").as_uri(),
    ]
    dom = subprocess.run(command, capture_output=True, text=True, check=True, timeout=120).stdout
    seen = json.loads(re.search(r"<title>(.*?)</title>", dom)[1])
    assert len(seen["images"]) >= 3
    assert min(seen["images"]) > 100
    assert (seen["fetched"], seen["lost"], seen["first"]) == (0, 0, "What was found")
    assert seen["overflow"] <= 0
