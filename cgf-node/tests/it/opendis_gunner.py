"""Send one Detonation three times to a node's port on loopback, made with the opendis package.

It is a 125 mm round that hits entity 1:1990:1 at 50.01 N, 11.51 E.
Usage: opendis_gunner.py PORT
"""

import socket
import sys
from io import BytesIO

from opendis.DataOutputStream import DataOutputStream
from opendis.dis7 import DetonationPdu
from opendis.RangeCoordinates import GPS

pdu = DetonationPdu(detonationResult=1)
pdu.pduType, pdu.protocolFamily, pdu.exerciseID, pdu.pduStatus = 3, 2, 1, 0
for ids, numbers in (pdu.firingEntityID, (17, 23, 42)), (pdu.targetEntityID, (1, 1990, 1)):
    ids.siteID, ids.applicationID, ids.entityID = numbers
pdu.eventID.eventNumber = 7
kind = pdu.descriptor.munitionType
kind.entityKind, kind.domain, kind.country, kind.category, kind.subcategory = 2, 2, 222, 2, 11
at = pdu.location
at.x, at.y, at.z = GPS().lla2ecef((50.01, 11.51, 301.0))
stream = BytesIO()
pdu.serialize(DataOutputStream(stream))
with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as link:
    for _ in range(3):
        link.sendto(stream.getvalue(), ("127.0.0.1", int(sys.argv[1])))
