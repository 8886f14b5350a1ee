"""Just enough HTTP/1.1 for one streamed POST. Unlike urllib's, its reads can be cancelled."""

import asyncio
import contextlib
from collections.abc import AsyncIterator
from dataclasses import dataclass
from urllib.parse import urlsplit


@dataclass
class Response:
    status: int
    headers: dict[str, str]
    reader: asyncio.StreamReader

    async def chunks(self) -> AsyncIterator[bytes]:
        if "chunked" in self.headers.get("transfer-encoding", "").lower():
            while size := int((await self.reader.readuntil(b"\n")).split(b";")[0], 16):
                yield await self.reader.readexactly(size)
                await self.reader.readexactly(2)
            return
        left = float(self.headers.get("content-length", "inf"))
        while left > 0 and (data := await self.reader.read(65536)):
            left -= len(data)
            yield data

    async def text(self) -> str:
        return b"".join([chunk async for chunk in self.chunks()]).decode(errors="replace")


@contextlib.asynccontextmanager
async def post(url: str, headers: dict[str, str], body: bytes) -> AsyncIterator[Response]:
    parts = urlsplit(url)
    secure = parts.scheme == "https"
    port = parts.port or (443 if secure else 80)
    reader, writer = await asyncio.open_connection(parts.hostname, port, ssl=secure or None)
    try:
        fields = {"Host": parts.netloc, "Content-Length": len(body), "Connection": "close", **headers}
        lines = [f"POST {parts.path} HTTP/1.1", *(f"{name}: {value}" for name, value in fields.items())]
        writer.write("\r\n".join(lines).encode() + b"\r\n\r\n" + body)
        await writer.drain()
        status, *rest = (await reader.readuntil(b"\r\n\r\n")).decode("latin-1").strip().split("\r\n")
        pairs = (line.partition(":") for line in rest)
        received = {name.lower(): value.strip() for name, _, value in pairs}
        yield Response(int(status.partition(" ")[2][:3]), received, reader)
    finally:
        # Dropping the connection is what tells the service to stop generating.
        writer.transport.abort()
