//! Cursor on Target events, each marked as simulated.

use std::time::Duration;

use cgf_pdu::{EntityId, Force};
use cgf_sim::internal::{EntityRecord, KnownContact};
use cgf_terrain::Geodetic;
use cgf_text::printable;
use quick_xml::escape::escape;

use super::{Category, utc_text};

/// What an event says of one entity.
pub struct Track {
    id: EntityId,
    callsign: String,
    /// `None` for a contact that has not been identified.
    side: Option<Force>,
    /// The type from after its affiliation.
    function: &'static str,
    place: Geodetic,
    /// East and north.
    velocity_mps: [f64; 2],
    /// The course of an entity that stands still.
    heading_rad: f64,
    /// Whether the place is the truth, and no estimate.
    is_exact: bool,
    remark: String,
}

impl Track {
    pub fn of_entity(record: EntityRecord) -> Self {
        let [east_mps, north_mps, _] = record.velocity_mps;
        Self {
            id: record.id,
            side: Some(record.force.side()),
            function: Category::of(record.entity_type).cot(),
            place: record.place,
            velocity_mps: [east_mps, north_mps],
            heading_rad: record.attitude.heading_rad,
            is_exact: true,
            remark: format!("{}, damage {}", record.type_name, record.damage),
            callsign: record.name,
        }
    }

    /// A contact has no name, and has a side and a type only once it has been identified.
    pub fn of_contact(contact: &KnownContact) -> Self {
        let dimension = if contact.is_airborne { "A" } else { "G" };
        let state = if contact.is_destroyed {
            "destroyed, "
        } else {
            ""
        };
        Self {
            id: contact.id,
            callsign: format!("Contact {}", contact.id),
            side: contact.identity.map(|(force, _)| force.side()),
            function: (contact.identity).map_or(dimension, |(_, dis)| Category::of(dis).cot()),
            place: contact.place,
            velocity_mps: contact.velocity_mps,
            heading_rad: 0.0,
            is_exact: false,
            remark: format!("{state}reported {:.0} s ago", contact.age_s),
        }
    }

    /// One XML document, as a side sees the entity. The times count from 1970.
    pub fn event(&self, exercise: u8, viewer: Force, time: Duration, stale: Duration) -> String {
        let affiliation = match (self.side, viewer) {
            (Some(side), _) if side == viewer => 'f',
            (Some(Force::FRIENDLY | Force::OPPOSING), Force::FRIENDLY | Force::OPPOSING) => 'h',
            (None | Some(Force::OTHER), _) => 'u',
            _ => 'n',
        };
        let [east_mps, north_mps] = self.velocity_mps;
        let speed_mps = libm::hypot(east_mps, north_mps);
        let course_rad = match speed_mps > 0.01 {
            true => libm::atan2(east_mps, north_mps),
            false => self.heading_rad,
        };
        let course_deg = course_rad.to_degrees().rem_euclid(360.0);
        let error_m = if self.is_exact { 1 } else { 9_999_999 };
        let [callsign, remark] = [&self.callsign, &self.remark].map(|it| text(it));
        let (time, stale) = (utc_text(time), utc_text(stale));
        let Self { id, function, .. } = self;
        let Geodetic {
            lat_deg,
            lon_deg,
            alt_m,
        } = self.place;
        format!(
            "<?xml version=\"1.0\" encoding=\"UTF-8\" standalone=\"yes\"?>\n\
             <event version=\"2.0\" uid=\"SIMULATED.{exercise}.{}.{}.{}\" type=\"a-{affiliation}-{function}\" \
             how=\"m-s\" opex=\"s-cgf-node\" time=\"{time}\" start=\"{time}\" stale=\"{stale}\">\
             <point lat=\"{lat_deg:.7}\" lon=\"{lon_deg:.7}\" hae=\"{alt_m:.1}\" ce=\"{error_m}\" le=\"{error_m}\"/>\
             <detail><contact callsign=\"{callsign}\"/>\
             <track course=\"{course_deg:.1}\" speed=\"{speed_mps:.2}\"/>\
             <remarks>SIMULATED: {remark}</remarks></detail></event>",
            id.site, id.application, id.entity
        )
    }
}

/// XML has no way to write most control characters, or the last two of the first plane.
fn text(text: &str) -> String {
    escape(printable(text).replace(['\u{FFFE}', '\u{FFFF}'], "_")).into_owned()
}
