"""How the feed holds up, on loopback: python benchmarks/feed.py [--subscribers N] [--answers N] [--fights N]

Delivery is timed from just before an answer is posted until a subscriber has the last record that it caused,
so Passado's time includes the rules, the commit and the encoding. After each answer the same bytes are posted
to a bare uvicorn server, which only writes them to as many subscribers. Exits 1 if a record was lost.
"""

import argparse
import asyncio
import os
import re
import resource
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import httpx
import uvicorn

EXAMPLES = Path(__file__).parent.parent / "examples"
KEY = "benchmark"
IDS = re.compile(rb"^id: (\d+)\n", re.M)


def bare(port):
    chunks, news = [], asyncio.Event()

    async def app(scope, receive, send):
        if scope["method"] == "POST":
            body, more = b"", True
            while more:
                message = await receive()
                body, more = body + message["body"], message["more_body"]
            chunks.append(body)
            news.set()
            news.clear()
        await send({"type": "http.response.start", "status": 200, "headers": []})
        sent = 0
        while scope["path"] == "/feed":
            if sent == len(chunks):
                await news.wait()
            await send({"type": "http.response.body", "body": chunks[sent], "more_body": True})
            sent += 1
        await send({"type": "http.response.body"})

    uvicorn.run(app, port=port, lifespan="off", log_level="error", timeout_keep_alive=600)


@contextmanager
def server(*command):
    """Gives the process, and the port that was put last on its command line."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    with tempfile.TemporaryDirectory() as folder:
        environment = os.environ | {"PASSADO_KEY": KEY, "PASSADO_STORE": f"{folder}/fights.db"}
        environment["PASSADO_MAX_RATE"] = "1000000"
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        process = subprocess.Popen([sys.executable, *command, str(port)], env=environment, **quiet)
        try:
            while not _is_listening(port):
                if process.poll() is not None:
                    sys.exit(f"{' '.join(command)} did not start.")
                time.sleep(0.1)
            yield process, port
        finally:
            process.kill()
            process.wait()


def _is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def passado():
    return server("-m", "passado", "serve", "--port")


def megabytes(process):
    status = Path(f"/proc/{process.pid}/status")
    if status.exists():
        return int(re.search(r"VmRSS:\s*(\d+)", status.read_text())[1]) / 1000
    return int(subprocess.check_output(["ps", "-o", "rss=", "-p", str(process.pid)])) / 1000


def bearer(token):
    return {"Authorization": f"Bearer {token}"}


class Subscriber(asyncio.Protocol):
    """Only notes what came and when, and reads it once the clock has stopped."""

    def __init__(self):
        self.arrivals, self.ids = [], []

    def data_received(self, data):
        self.arrivals.append((time.perf_counter(), data))

    def arrival_of(self, seq):
        seen = b""
        for at, data in self.arrivals:
            seen += data
            if (start := seen.find(b"id: %d\n" % seq)) >= 0 and b"\n\n" in seen[start:]:
                return at
        return None

    def take(self):
        data, self.arrivals = b"".join(data for _, data in self.arrivals), []
        self.ids += map(int, IDS.findall(data))
        return data


async def subscribe(port, path, token, count):
    request = f"GET {path} HTTP/1.1\r\nHost: 127.0.0.1\r\nAuthorization: Bearer {token}\r\n\r\n".encode()
    subscribers = []
    for _ in range(count):
        wire, subscriber = await asyncio.get_running_loop().create_connection(Subscriber, "127.0.0.1", port)
        wire.write(request)
        subscribers.append(subscriber)
    return subscribers


async def delivered(subscribers, seq):
    """When each had record `seq`, and the frames that led up to it."""
    give_up = time.monotonic() + 60
    for subscriber in reversed(subscribers):
        while subscriber.arrival_of(seq) is None:
            if time.monotonic() > give_up:
                sys.exit(f"LOST: record {seq} never reached a subscriber.")
            await asyncio.sleep(0.02)
    await asyncio.sleep(0.05)  # so that reading it all delays nobody's delivery
    times = [subscriber.arrival_of(seq) for subscriber in subscribers]
    data, *_ = (subscriber.take() for subscriber in subscribers)
    return times, b"".join(re.findall(rb"^id: \d+\ndata: .*\n\n", data, re.M))


def seq_of(reply):
    return int(reply.raise_for_status().json()["receipt"].split(":")[1])


async def delivery(count, answers):
    with passado() as (process, port), server(__file__, "--bare") as (_, bare_port):
        async with httpx.AsyncClient(base_url=f"http://127.0.0.1:{port}", timeout=60) as http:
            ford = (EXAMPLES / "ford.toml").read_bytes()
            opened = await http.post("/v1/fights", content=ford, headers=bearer(KEY))
            fight, tokens, seq = opened.headers["location"], opened.json()["tokens"], seq_of(opened)
            gm, publish = bearer(tokens["gm"]), f"http://127.0.0.1:{bare_port}/"
            ours = await subscribe(port, f"{fight}/feed", tokens["spectator"], count)
            _, frames = await delivered(ours, seq)
            theirs = await subscribe(bare_port, "/feed", "", count)
            await http.post(publish, content=frames)
            await delivered(theirs, seq)

            waits, memory = {"passado": [], "bare": []}, megabytes(process)
            for _ in range(answers):
                if not (asked := (await http.get(f"{fight}/questions", headers=gm)).json()["questions"]):
                    break
                answer = {"question": asked[0]["id"], "option": asked[0]["options"][0]["id"]}
                began = time.perf_counter()
                seq = seq_of(await http.post(f"{fight}/answers", json=answer, headers=gm))
                times, frames = await delivered(ours, seq)
                waits["passado"] += [at - began for at in times]
                memory = max(memory, megabytes(process))
                began = time.perf_counter()
                await http.post(publish, content=frames)
                waits["bare"] += [at - began for at in (await delivered(theirs, seq))[0]]

    faulty = sum(subscriber.ids != list(range(1, seq + 1)) for subscriber in ours)
    print(f"{count:,} subscribers, {len(waits['bare']) // count} answers, {seq:,} records each")
    print(f"  subscribers who missed, repeated or reordered a record: {faulty}")
    for name, share in (("p50", 0.5), ("p99", 0.99)):
        mine, base = (1000 * sorted(some)[int(share * len(some))] for some in waits.values())
        print(f"  {name}: {mine:.0f} ms against the bare server's {base:.0f} ms, ratio {mine / base:.2f}")
    print(f"  the server's memory at most: {memory:.0f} MB")
    return faulty


def growth(fights):
    """Each fight is opened, begun, followed for a moment and left."""
    duel, sizes = (EXAMPLES / "duel.toml").read_bytes(), []
    with passado() as (process, port), httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=60) as http:
        for number in range(1, fights + 1):
            opened = http.post("/v1/fights", content=duel, headers=bearer(KEY))
            fight, gm = opened.headers["location"], bearer(opened.json()["tokens"]["gm"])
            begin = {"question": f"q{seq_of(opened)}", "option": "begin"}
            http.post(f"{fight}/answers", json=begin, headers=gm).raise_for_status()
            with http.stream("GET", f"{fight}/feed", headers=gm) as feed:
                next(feed.iter_raw())
            if number % max(fights // 5, 1) == 0:
                sizes.append(megabytes(process))
    print(f"{fights:,} fights opened and left")
    print(f"  memory after each fifth of them: {', '.join(f'{size:.1f}' for size in sizes)} MB")
    print(f"  last to first, ratio {sizes[-1] / sizes[0]:.2f}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--subscribers", type=int, default=1000, help="0 skips the delivery run")
    parser.add_argument("--answers", type=int, default=100)
    parser.add_argument("--fights", type=int, default=10_000, help="0 skips the memory run")
    parser.add_argument("--bare", type=int, help=argparse.SUPPRESS)
    asked = parser.parse_args()
    if asked.bare:
        bare(asked.bare)
        return
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, 2 * asked.subscribers + 100), hard))
    faulty = asked.subscribers and asyncio.run(delivery(asked.subscribers, asked.answers))
    if asked.fights:
        growth(asked.fights)
    sys.exit(1 if faulty else 0)


if __name__ == "__main__":
    main()
