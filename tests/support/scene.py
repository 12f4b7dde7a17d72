# SPDX-License-Identifier: GPL-3.0-or-later
"""The app on a new session, with a fault proxy between it and the server."""

import abc
import contextlib
import re
import time

from .faults import SESSION_STREAM

GAP_MARK = "Some text was missed here"
# A reply that outlasts any test, until somebody stops it.
ENDLESS = "[[words 6000 100]]"


class Scene(abc.ABC):
    """Played by the window, or by the engine alone."""

    def __init__(self, app, proxy, tag, record_time=None, agent=None):
        """An @agent is one that the app starts, and that has no session until then."""
        self.app = app
        self.proxy = proxy
        self.server = agent or proxy.target
        self.model = self.server.model
        self.tag = tag
        self.session = None if agent else self.server.create_session(tag)
        # Every banner that has been seen while waiting for anything, oldest first.
        self.banners = []
        self._record_time = record_time
        # Of the app's clock.
        self.speed = 1

    @abc.abstractmethod
    def open(self, url=None):
        """Launches the app on the session, and returns the scene."""

    def open_and_settle(self):
        self.open()
        if self.server.streams_idle_sessions:
            self.proxy.wait_for_streams(pattern=SESSION_STREAM)
        else:
            self._wait_until_described()
        return self

    @abc.abstractmethod
    def _wait_until_described(self):
        """For a session that has no stream while it is idle."""

    # Acting

    @abc.abstractmethod
    def switch_to(self, session, title):
        """Shows another session in its place."""

    @abc.abstractmethod
    def send(self, script, is_tagged=True):
        """Returns once the prompt is in the outbox."""

    @abc.abstractmethod
    def press(self, name):
        """Stop, or a button of the conversation, once there is one."""

    @abc.abstractmethod
    def try_to_press(self, name):
        """Likewise, but it does not wait."""

    @abc.abstractmethod
    def retry_connection(self):
        """The banner's Retry."""

    # Time

    def allow_hurrying(self):
        """Call before open()."""

    def hurried(self):
        """Meanwhile the clock runs fast, if it is the engine's. Heartbeats would seem late."""
        return contextlib.nullcontext()

    @contextlib.contextmanager
    def timing(self, what, promise=None, since=None):
        """Notes a time for the benchmark, beside the seconds promised. No test depends on it."""
        start = since or time.monotonic()
        yield
        self.note_time(what, time.monotonic() - start, promise)

    def note_time(self, what, seconds, promise=None):
        if self._record_time:
            self._record_time("time", (what, self.server.kind, seconds, promise))

    # Reading

    @abc.abstractmethod
    def text(self):
        """That of the conversation."""

    @abc.abstractmethod
    def banner(self):
        """Its text, or None."""

    @abc.abstractmethod
    def is_busy(self):
        """Whether there is a turn to stop."""

    @abc.abstractmethod
    def count_cards(self):
        """Of approvals that are open."""

    def look_at_banner(self):
        banner = self.banner()
        if banner and banner not in self.banners[-1:]:
            self.banners.append(banner)

    def words(self):
        """The numbers of the scripted words that the conversation shows."""
        return _find_words(self.text())

    # Waiting

    def wait(self, probe, what):
        def attempt():
            self.look_at_banner()
            return probe()

        return self.app.wait(attempt, what)

    def let_pass(self, seconds, since=None):
        """For faults that have a length."""
        end = (since or time.monotonic()) + seconds / self.speed
        while time.monotonic() < end:
            self.look_at_banner()
            time.sleep(0.05)

    def wait_for_banner(self, part):
        self.wait(lambda: self.banners and part in self.banners[-1], f"the banner “{part}”")

    def wait_for_conversation(self, part):
        self.wait(lambda: part in self.text(), f"“{part}” in the conversation")

    def wait_until_idle(self):
        self.wait(lambda: not self.is_busy(), "the turn to end")

    def wait_for_words(self, count):
        self.wait(lambda: self.words() == list(range(count)), f"{count} words, whole and once")

    def wait_for_more_words(self, margin=0):
        """The @margin allows for words that were already on their way."""
        newest = max(self.words(), default=-1) + margin
        self.wait(lambda: max(self.words(), default=-1) > newest, "the text to flow")

    def wait_for_whole_reply(self):
        """Waits until the text is all that the model sent before the turn ended."""
        def is_whole():
            text = self.text()
            words = _find_words(text)
            return GAP_MARK not in text and words and words == list(range(len(words)))

        self.wait(is_whole, "the reply to be whole")

    # Judging

    def assert_gaps_are_marked(self):
        for stretch in self.text().split(GAP_MARK):
            if words := _find_words(stretch):
                assert words == list(range(words[0], words[-1] + 1))

    def assert_settles(self, prompts=1):
        """The turn ends, no banner stays, and each prompt has run once and is shown once."""
        if self.session:
            self.server.wait_until_idle(self.session)
        self.wait_until_idle()
        self.app.wait(lambda: not self.banner(), "the banner to go")
        assert self.model.runs(self.tag) == prompts
        assert self.text().count(self.tag) == prompts, self.text()
        assert GAP_MARK not in self.text()

    def assert_agrees_with_server(self):
        transcript = self.server.transcript(self.session)
        stored = [word for _role, text in transcript for word in _find_words(text)]
        self.wait(lambda: self.words() == stored, f"the server’s words, {stored}")


def _find_words(text):
    return [int(number) for number in re.findall(r"\bw(\d+)\b", text)]
