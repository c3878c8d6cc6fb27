"""Reads an ACMI file with pyacmi, and prints each object's places as JSON."""

import json
import sys

from pyacmi import Acmi

acmi = Acmi()
acmi.load_acmi(sys.argv[1])
objects = {
    it.get_value("Registration"): {
        "callsign": it.get_value("CallSign"),
        "type": it.get_value("Tags"),
        "removed": it.removed_at,
        "places": [
            [time, it.latitude(time), it.longitude(time), it.altitude(time), it.yaw(time)] for time in acmi.timeframes
        ],
    }
    for it in acmi.objects.values()
}
print(json.dumps({"reference": acmi.reference_time.isoformat(), "objects": objects}))
