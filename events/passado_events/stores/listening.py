"""The thread behind `Store.listen`."""

import threading
from collections.abc import Callable, Generator

Callback = Callable[[str | None], object]
News = Generator[list[str | None], None, None]
"""Yields the fights that grew, often and even if none did, so that its thread can be stopped."""


class Listener:
    def __init__(self, news: News, callback: Callback) -> None:
        self._stopped = threading.Event()
        next(news)  # subscribes, so that nothing written after `listen` returns is missed
        self._thread = threading.Thread(
            target=self._relay, args=(news, callback), name="passado-listener", daemon=True
        )
        self._thread.start()

    def stop(self) -> None:
        self._stopped.set()
        if threading.current_thread() is not self._thread:
            self._thread.join()

    def _relay(self, news: News, callback: Callback) -> None:
        for fights in news:
            for fight in dict.fromkeys(fights):
                if not self._stopped.is_set():
                    self._tell(callback, fight)
            if self._stopped.is_set():
                news.close()

    def _tell(self, callback: Callback, fight: str | None) -> None:
        try:
            callback(fight)
        except Exception as error:  # reported, but one bad call must not end every feed
            threading.excepthook(
                threading.ExceptHookArgs((type(error), error, error.__traceback__, self._thread))
            )
