"""Receives events from a TAK server with pytak, checks them against the schema, and prints them as JSON.

    read_cot.py PORT SCHEMA COUNT

The server is taky, which this script starts and ends. Both it and pytak are held to loopback.
"""

import asyncio
import configparser
import json
import subprocess
import sys
from pathlib import Path

import pytak
from lxml import etree

PORT, SCHEMA, COUNT = sys.argv[1], etree.XMLSchema(file=sys.argv[2]), int(sys.argv[3])


async def receive() -> dict[str, dict[str, str]]:
    settings = configparser.ConfigParser()
    settings["pytak"] = {"COT_URL": f"tcp://127.0.0.1:{PORT}"}
    while True:
        try:
            reader, _writer = await pytak.protocol_factory(settings["pytak"])
            break
        except ConnectionRefusedError:
            await asyncio.sleep(0.1)
    worker = pytak.RXWorker(asyncio.Queue(), settings["pytak"], reader)
    tracks: dict[str, dict[str, str]] = {}
    while len(tracks) < COUNT:
        event = etree.fromstring((await worker.readcot()).strip())
        SCHEMA.assertValid(event)
        fields = {**event.attrib, **event.find("point").attrib, "remarks": event.findtext("detail/remarks")}
        tracks[event.find("detail/contact").get("callsign")] = fields
    return tracks


for path in Path().glob("*.xml"):
    SCHEMA.assertValid(etree.parse(path))
Path("taky.conf").write_text(
    f"[taky]\nbind_ip = 127.0.0.1\nroot_dir = .\n[cot_server]\nport = {PORT}\n[dp_server]\nupload_path = .\n"
)
server = subprocess.Popen([sys.executable, "-m", "taky.cot", "-c", "taky.conf"])
try:
    print(json.dumps(asyncio.run(asyncio.wait_for(receive(), 45))))
finally:
    server.kill()
    server.wait()
