//! Another node's contact report, checked and put into our arena.

use std::time::Duration;

use cgf_executive::Time;
use cgf_pdu::{ContactReport, EntityId, Kinematics, ReportedContact};
use glam::DVec3;

use crate::catalog::Radio;
use crate::messages::{Contact, Source};
use crate::world::World;

/// No contact is remembered for as long as this.
const AGE_MAX_S: f32 = 3_600.0;

#[derive(Debug)]
pub(crate) struct RemoteReport {
    pub(crate) sender: EntityId,
    /// The net's full name.
    pub(crate) net: String,
    /// The figures of the sender's radio.
    pub(crate) radio: Radio,
    pub(crate) contacts: Vec<Contact>,
}

impl RemoteReport {
    /// An error names what cannot be true. A contact that is far from the arena is left out.
    pub(in crate::link) fn new(
        world: &World,
        sender: EntityId,
        report: ContactReport,
        contacts: impl ExactSizeIterator<Item = ReportedContact>,
    ) -> Result<Self, String> {
        if contacts.len() > ContactReport::CONTACTS_MAX {
            return Err(format!(
                "it has over {} contacts",
                ContactReport::CONTACTS_MAX
            ));
        }
        let radio = Radio {
            range: report.range_m.into(),
            delay: Duration::try_from_secs_f32(report.delay_s).unwrap_or_default(),
            loss: report.loss.into(),
        };
        let contacts = contacts.filter_map(|contact| placed(world, &contact).transpose());
        Ok(Self {
            sender,
            net: String::from_utf8_lossy(report.net).into_owned(),
            radio: radio.checked().map_err(|error| error.to_string())?,
            contacts: contacts.collect::<Result<_, _>>()?,
        })
    }
}

fn placed(world: &World, contact: &ReportedContact) -> Result<Option<Contact>, String> {
    let ReportedContact {
        id,
        position_m,
        velocity_mps,
        age_s,
        ..
    } = *contact;
    let motion = Kinematics {
        position_m,
        velocity_mps,
        ..Kinematics::default()
    };
    motion
        .check()
        .map_err(|fault| format!("contact {id}: {fault}"))?;
    if !(0.0..=AGE_MAX_S).contains(&age_s) {
        return Err(format!("contact {id} is {age_s} s old"));
    }
    let Some(([x, y, alt_m], axes)) = world.terrain.arena().from_geocentric(position_m) else {
        return Ok(None);
    };
    let has = |bit| contact.flags & bit != 0;
    let (ground, airborne) = (world.terrain.ground([x, y]), has(ReportedContact::AIRBORNE));
    // As with a remote entity, whatever does not fly is put on our ground.
    let lift_m = if airborne {
        alt_m - world.height_offset_m - ground.alt_m()
    } else {
        0.0
    };
    let age_us = (f64::from(age_s) * 1e6) as u64;
    Ok(Some(Contact {
        id,
        source: Source::Reported,
        time: Time::from_micros(world.now().micros().saturating_sub(age_us)),
        at: DVec3::new(x, y, ground.z_m + lift_m),
        velocity_mps: DVec3::from(axes.to_local(velocity_mps.map(f64::from))).truncate(),
        airborne,
        identity: has(ReportedContact::IDENTIFIED)
            .then_some((contact.force.side(), contact.entity_type)),
        destroyed: has(ReportedContact::DESTROYED),
        attacker: has(ReportedContact::ATTACKER),
        sight_until: None,
    }))
}
