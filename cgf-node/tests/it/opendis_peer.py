"""A simulator built on the opendis package, on loopback.

It announces one tank to the node's port, and prints the first entity that it hears as JSON.
Usage: opendis_peer.py PORT
"""

import json
import math
import socket
import sys
from io import BytesIO

from opendis.DataOutputStream import DataOutputStream
from opendis.dis7 import EntityStatePdu
from opendis.PduFactory import createPdu
from opendis.RangeCoordinates import GPS


def own_tank() -> bytes:
    """Encode a T-72 at 50.02 N, 11.53 E, heading 60. The library leaves the length field 0."""
    pdu = EntityStatePdu(forceId=2, entityAppearance=0, capabilities=0)
    pdu.pduType, pdu.protocolFamily, pdu.exerciseID, pdu.pduStatus = 1, 1, 1, 0
    pdu.entityID.siteID, pdu.entityID.applicationID, pdu.entityID.entityID = 17, 23, 42
    kind = pdu.entityType
    kind.entityKind, kind.domain, kind.country = 1, 1, 222
    kind.category, kind.subcategory, kind.specific = 1, 2, 1
    pdu.marking.setString("Python1")
    at, angles = pdu.entityLocation, pdu.entityOrientation
    at.x, at.y, at.z, angles.psi, angles.theta, angles.phi = GPS().llarpy2ecef(
        math.radians(50.02), math.radians(11.53), 350.0, 0.0, 0.0, math.radians(60)
    )
    stream = BytesIO()
    pdu.serialize(DataOutputStream(stream))
    return stream.getvalue()


def describe(pdu: EntityStatePdu) -> dict[str, object]:
    """Give an entity's fields, in local terms by the library's own geodesy."""
    at, angles, ids = pdu.entityLocation, pdu.entityOrientation, pdu.entityID
    lat, lon, alt, _roll, _pitch, heading = GPS().ecef2llarpy(
        at.x, at.y, at.z, angles.psi, angles.theta, angles.phi
    )
    return {
        "id": f"{ids.siteID}:{ids.applicationID}:{ids.entityID}",
        "marking": pdu.marking.charactersString(),
        "country": pdu.entityType.country,
        "force": pdu.forceId,
        "lat": math.degrees(lat),
        "lon": math.degrees(lon),
        "alt": float(alt),
        "heading": math.degrees(heading) % 360,
    }


def main() -> None:
    """Share the port with the node, send once, and listen for at most a minute."""
    port, ours = int(sys.argv[1]), own_tank()
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as link:
        link.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        link.setsockopt(socket.SOL_SOCKET, socket.SO_BROADCAST, 1)
        link.settimeout(60)
        link.bind(("127.255.255.255", port))
        link.sendto(ours, ("127.255.255.255", port))
        while (datagram := link.recv(65536)) == ours:
            pass
    print(json.dumps(describe(createPdu(datagram))))


if __name__ == "__main__":
    main()
