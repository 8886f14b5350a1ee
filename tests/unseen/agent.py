"""Entry point: an ACP agent on stdin and stdout."""

import asyncio
import logging
import os
import signal
import sys
import threading

import settings
from rpc import LINE_LIMIT
from server import Server


def pump_stdin(loop: asyncio.AbstractEventLoop, reader: asyncio.StreamReader) -> None:
    # A thread, because the event loop cannot watch a stdin that is a plain file.
    try:
        while data := os.read(0, 65536):
            loop.call_soon_threadsafe(reader.feed_data, data)
    finally:
        loop.call_soon_threadsafe(reader.feed_eof)


def write_stdout(data: bytes) -> None:
    sys.stdout.buffer.write(data)
    sys.stdout.buffer.flush()


async def main(options: settings.Settings) -> None:
    loop = asyncio.get_running_loop()
    reader = asyncio.StreamReader(limit=LINE_LIMIT)
    threading.Thread(target=pump_stdin, args=(loop, reader), daemon=True).start()
    server = Server(options, reader, write_stdout)
    listening = asyncio.create_task(server.client.listen())
    # Children live in process groups of their own, so a signal has to take the orderly way out too.
    for number in (signal.SIGTERM, signal.SIGINT):
        loop.add_signal_handler(number, listening.cancel)
    await asyncio.wait([listening])
    await server.shut_down()


if __name__ == "__main__":
    logging.basicConfig(stream=sys.stderr, level=logging.WARNING)
    asyncio.run(main(settings.parse()))
