"""Measuring a rating page in Chromium, in the same way for every tool."""

import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from playwright.sync_api import Browser, Page, Request, sync_playwright

from benchmarks.rating_tools.tool import RatingPage

# A message that is posted during a frame arrives once that frame has been painted.
TIME_NEXT_JOKE = """selector => {
  const joke = () => document.querySelector(selector)?.textContent;
  const before = joke();
  let pressed;
  addEventListener("keydown", (key) => (pressed = key.timeStamp), { capture: true, once: true });
  window.timed = new Promise((resolve) => {
    const channel = new MessageChannel();
    channel.port1.onmessage = () => resolve(performance.now() - pressed);
    new MutationObserver((_, observer) => {
      if (!joke() || joke() === before) return;
      observer.disconnect();
      requestAnimationFrame(() => channel.port2.postMessage(null));
    }).observe(document.body, { subtree: true, childList: true });
  });
}"""
SETTLING_MILLISECONDS = 100  # for what a page does after the timed part


class Weight(NamedTuple):
    sent: int  # as it crossed the network, headers included
    unpacked: int  # bodies only


@contextmanager
def chromium() -> Iterator[Browser]:
    executable = shutil.which("chromium") or sys.exit("Install Chromium, and put it on the PATH.")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=executable)


def cold_weight(browser: Browser, tool: RatingPage) -> Weight:
    """All that a new profile loads for a rater's first joke."""
    requests: list[Request] = []
    with browser.new_context() as profile:
        page = profile.new_page()
        page.on("requestfinished", lambda request: requests.append(request))
        page.goto(tool.new_link(), wait_until="networkidle")
        page.wait_for_selector(tool.joke)
        sizes = [request.sizes() for request in requests]
        return Weight(
            sum(size["responseHeadersSize"] + size["responseBodySize"] for size in sizes),
            sum(len(response.body()) for response in filter(None, map(Request.response, requests))),
        )


def open_page(browser: Browser, tool: RatingPage, latency: int) -> Page:
    """`latency` is each request's round trip, in milliseconds."""
    page = browser.new_page()
    page.goto(tool.new_link())
    page.wait_for_selector(tool.joke)
    if latency:
        unlimited = {"offline": False, "downloadThroughput": -1, "uploadThroughput": -1}
        session = page.context.new_cdp_session(page)
        session.send("Network.enable")
        session.send("Network.emulateNetworkConditions", unlimited | {"latency": latency})
    return page


def milliseconds_to_next_joke(page: Page, tool: RatingPage) -> float:
    """From Enter going down until the frame with the next joke is painted."""
    tool.score(page)
    page.evaluate(TIME_NEXT_JOKE, tool.joke)
    page.wait_for_timeout(SETTLING_MILLISECONDS)
    page.keyboard.press("Enter")
    milliseconds = page.evaluate("window.timed")
    page.wait_for_timeout(SETTLING_MILLISECONDS)
    return milliseconds
