"""The page in a real browser, used by mouse on a desktop and by touch on a phone."""

import csv
from itertools import pairwise
from pathlib import Path
from urllib.parse import urlsplit

import numpy as np
from playwright.sync_api import expect

from tracker.boxes import Box

PATIENCE = 120_000  # milliseconds; the machine may be busy
WALKER_ON_15 = Box(340, 200, 36, 85)  # where the walker has got to
MARKUP = "<img src=x onerror=alert(1)> ${6*7} {{7*7}}"


class Tab:
    def __init__(self, context, url, phone):
        self.page = context.new_page()
        self.page.set_default_timeout(PATIENCE)
        self.phone, self.problems, self._host = phone, [], urlsplit(url).netloc
        self.page.on(
            "console", lambda message: message.type == "error" and self.problems.append(message.text)
        )
        self.page.on("pageerror", lambda error: self.problems.append(error.stack))
        self.page.on("request", self._check_host)
        self.page.goto(url)

    def __getitem__(self, selector):
        return self.page.locator(selector)

    def _check_host(self, request):
        if urlsplit(request.url).netloc not in ("", self._host):
            self.problems.append(f"asked for {request.url}")

    def press(self, name):
        button = self.page.get_by_role("button", name=name, exact=True)
        button.tap() if self.phone else button.click()

    def double_click(self, selector, between):
        """Slowly: the second click comes once the page has changed, which `between` waits for."""
        self[selector].hover()
        for count in (1, 2):
            self.page.mouse.down(click_count=count)
            self.page.mouse.up(click_count=count)
            between()

    def share(self):
        """The link that the dialog shows first."""
        self.press("Share")
        expect(self["#share-dialog"]).to_be_visible()
        return self["#share-dialog a"].first.get_attribute("href")

    def project_id(self):
        return self["#filmstrip img"].first.get_attribute("src").split("/")[2]

    def upload(self, clip):
        expect(self["#start"]).to_be_visible()
        self["#clip-file"].set_input_files(clip)
        expect(self["#start"]).to_be_hidden()
        self.expect_frame(0)

    def take_over(self, visitor):
        """Open that visitor's clip and result."""
        self.page.goto("about:blank")
        self.page.goto(f"{visitor.base_url}#clip={visitor.project[-32:]}")
        expect(self["#result-panel"]).to_be_visible()

    def go_to(self, frame):
        self["#frame"].fill(str(frame))
        self["#frame"].press("Enter")
        self["#frame"].blur()
        self.expect_frame(frame)

    def expect_frame(self, frame):
        expect(self[f"#picture[src$='/frames/{frame}']"]).to_be_visible()

    def on_screen(self, x, y, clip_width=768):
        self.page.evaluate("scrollTo(0, 0)")
        screen = self["#picture:visible, #player:visible"].bounding_box()
        scale = screen["width"] / clip_width
        return screen["x"] + x * scale, screen["y"] + y * scale

    def drag(self, start, end):
        """Between two points of the screen."""
        if not self.phone:
            self.page.mouse.move(*start)
            self.page.mouse.down()
            self.page.mouse.move(*end, steps=2)
            return self.page.mouse.up()
        return self.touch([start], [end])

    def touch(self, *steps):
        """Each step gives the points of the fingers that are down."""
        session = self.page.context.new_cdp_session(self.page)  # Playwright itself can only tap
        for before, points in pairwise([[], *steps, []]):
            kind = "touchStart" if len(points) > len(before) else "touchMove" if points else "touchEnd"
            touches = [{"x": x, "y": y, "id": finger} for finger, (x, y) in enumerate(points)]
            session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": touches})
        session.detach()

    def draw(self, box):
        self.drag(self.on_screen(box.x, box.y), self.on_screen(*box.corners[2:]))

    def click_on(self, x, y):
        (self.page.touchscreen.tap if self.phone else self.page.mouse.click)(*self.on_screen(x, y))

    def numbers(self):
        """The selected target's box, as its card shows it."""
        return Box(*(float(field.input_value()) for field in self["#targets .open .numbers input"].all()))

    def remake(self, action):
        """Do something that makes a new result, and wait for that."""
        last = self["#player"].get_attribute("src")
        action()
        expect(self["#player[src]"]).not_to_have_attribute("src", last or "")
        expect(self["#result-panel"]).to_be_visible()

    def revise(self, action):
        """Do something that changes the result but makes no video, and wait for that."""
        with self.page.expect_response(lambda answer: answer.url.endswith("summary.json")) as event:
            action()
        event.value.finished()
        expect(self["#job-panel"]).to_be_hidden()

    def track(self, *, masks=False):
        """Masks are slow, so unless they are the point, the look Boxes is sent in place of Outline."""

        def with_boxes(route):
            body = route.request.post_data
            route.continue_(post_data=body and body.replace('"name":"outline"', '"name":"boxes"'))

        if not masks:
            self.page.route("**/job", with_boxes, times=1)
        self.remake(self["#track"].click)

    def download(self, text):
        with self.page.expect_download() as event:
            self.page.get_by_text(text, exact=True).locator("visible=true").click()
        return Path(event.value.path()), event.value.suggested_filename

    def rows(self):
        with self.download("CSV")[0].open(encoding="utf-8-sig") as file:
            return list(csv.DictReader(file))

    def expect_playing(self, selector):
        advances = """video => new Promise((advanced, failed) => {
            video.addEventListener("timeupdate", () => video.currentTime > 0.2 && advanced(video.videoWidth));
            setTimeout(failed, 60000, "the video does not play");
        })"""
        assert self[selector].evaluate(advances) > 0

    def expect_refusal(self, words):
        expect(self["#notice[data-kind=error]"]).to_contain_text(words)
        self.forgive()

    def forgive(self, words="responded with a status of 4"):
        """The browser logs each request that fails."""
        self.page.evaluate("0")  # its line has now arrived
        self.problems = [line for line in self.problems if words not in line]

    def expect_no_overflow(self):
        assert self.page.evaluate("document.documentElement.scrollWidth") <= self.page.viewport_size["width"]


def box_in(row):
    return Box(*(float(row[name]) for name in "xywh"))


def detail_of_walker(first_frame):
    return np.abs(np.diff(first_frame[218:308, 252:286].astype(int), axis=1)).mean()
