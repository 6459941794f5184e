"""A running `janken studio`, and a headless browser to look at it."""

import contextlib
import http.client
import json
import shutil
import subprocess
from pathlib import Path
from urllib.parse import urlencode, urlsplit

from playwright.sync_api import expect, sync_playwright

from support.waiting import PATIENCE_SECONDS, until


@contextlib.contextmanager
def serving(project, *arguments):
    """Runs a command that goes on until it is stopped, and gives its process and first line."""
    with subprocess.Popen(project.command(*arguments), stdout=subprocess.PIPE, text=True) as child:
        try:
            yield child, child.stdout.readline().strip()
        finally:
            child.terminate()
    assert child.returncode == 0


class Studio:
    def __init__(self, process, url):
        self.process, self.url, self.port = process, url, urlsplit(url).port
        self.secret = urlsplit(url).path.strip("/")

    def request(self, method, path, body=None, headers=None):
        """The status and the body for `path`, which is sent after the secret."""
        response, answer = self.send(method, f"/{self.secret}{path}", body, headers)
        return response.status, answer

    def send(self, method, path, body=None, headers=None):
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=PATIENCE_SECONDS)
        with contextlib.closing(connection):
            connection.request(method, path, body, headers or {})
            response = connection.getresponse()
            return response, response.read()

    def get(self, name, **query):
        status, body = self.request("GET", f"/api/{name}?{urlencode(query)}")
        assert status == 200, body
        return json.loads(body)

    def post(self, what, status=200, **body):
        """Returns the message of a refusal."""
        return self.ask(what, status, **body).get("error")

    def ask(self, what, status=200, **body):
        """Posts, and returns the whole answer."""
        headers = {"Content-Type": "application/json"}
        actual, answer = self.request("POST", f"/api/{what}", json.dumps(body), headers)
        assert actual == status, answer
        return json.loads(answer)

    def upload(self, what, contents, **query):
        """The status and the answer."""
        headers = {"Content-Type": "application/octet-stream"}
        status, body = self.request(
            "POST", f"/api/upload/{what}?{urlencode(query)}", contents, headers
        )
        return status, json.loads(body)

    def drop(self, purpose, folder):
        """Uploads a folder as the page does, and returns the number of the batch."""
        batch = self.ask(f"batch?for={purpose}")["batch"]
        for path in filter(Path.is_file, folder.rglob("*")):
            query = {"for": purpose, "batch": batch, "name": path.relative_to(folder.parent)}
            assert self.upload("file", path.read_bytes(), **query) == (200, {})
        return batch

    def summary(self):
        """Waits until they are those of the project as it now is."""
        until(lambda: self.get("status"), lambda now: now["revision"] and not now["is_behind"])
        return self.get("summary")

    def live(self, condition=lambda live: live["frame"]):
        return until(lambda: self.get("live"), condition)

    def finish(self):
        """Waits for the job to end."""
        return until(lambda: self.get("status")["job"], lambda job: job["state"] != "running")


@contextlib.contextmanager
def open_studio(project, *options):
    """Without options it waits for a board that never comes."""
    options = options or ("--port", project.prefix[1] / "no-board")
    with serving(project, "studio", "--listen", 0, *options) as (process, url):
        yield Studio(process, url)


@contextlib.contextmanager
def open_browser():
    expect.set_options(timeout=1000 * PATIENCE_SECONDS)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        with contextlib.closing(browser):
            yield browser


def go_to(page, view):
    page.get_by_role("navigation").get_by_role("link", name=view).click()
    expect(page.get_by_role("heading", level=1)).to_have_text(view)


@contextlib.contextmanager
def open_page(browser, url, **options):
    """Fails on a script's error, a breach of the page's policy, or a request to elsewhere."""
    faults = []
    with browser.new_context(**{"viewport": {"width": 1280, "height": 800}, **options}) as context:
        page = context.new_page()
        page.set_default_timeout(1000 * PATIENCE_SECONDS)
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda line: "Security Policy" in line.text and faults.append(line.text))
        home = (url.split("#")[0], "data:")
        page.on("request", lambda sent: sent.url.startswith(home) or faults.append(sent.url))
        page.goto(url)
        yield page
    assert faults == []
