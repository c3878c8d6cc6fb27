//! `--multiply`: copies of the capture's entities, under other site numbers and on other ground.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::ensure;
use cgf_pdu::{Body, BodyAxes, EntityId, IdList, Kinematics, Pdu, any_management};
use cgf_terrain::{Axes, Geodetic};
use cgf_wire::capture::Capture;
use cgf_wire::traffic::{Decoder, position, subject};

#[derive(Default)]
pub struct Clones {
    /// The sites that own entities in the capture, each with its rank among them.
    sites: BTreeMap<u16, usize>,
    /// Site numbers that the capture does not use.
    free_sites: Vec<u16>,
    /// Where each copy stands.
    moves: Vec<Move>,
}

/// A rigid move from one place's horizon to another's. It preserves nearby heights and attitudes
/// closely, and dead reckoning exactly.
struct Move {
    from: ([f64; 3], Axes),
    to: ([f64; 3], Axes),
}

impl Clones {
    /// Reads the capture through, to lay `count` copies out in a grid beside the original.
    pub fn plan(
        mut capture: Capture,
        decoder: &Decoder,
        count: usize,
        spacing_m: f64,
    ) -> anyhow::Result<Self> {
        let (mut sites, mut anchor, mut elsewhere) = (BTreeSet::new(), None, None);
        while let Some(datagram) = capture.read()? {
            decoder.decode(&datagram.payload, |received| {
                let Ok(received) = received else { return };
                sites.extend(subject(&received.pdu).map(|id| id.site));
                elsewhere = elsewhere.or_else(|| {
                    let position_m = position(&received.pdu)?;
                    let at = Kinematics {
                        position_m,
                        ..Kinematics::default()
                    };
                    at.check().ok().map(|()| position_m)
                });
                if let (None, Pdu::EntityState(state)) = (anchor, received.pdu) {
                    anchor = state
                        .kinematics
                        .check()
                        .ok()
                        .map(|()| state.kinematics.position_m);
                }
            });
        }
        // A capture may have only aggregates, or only radios.
        let Some(anchor_m) = anchor.or(elsewhere) else {
            return Ok(Self::default());
        };
        // The highest numbers are the least likely to belong to anyone on the network.
        let unused = (1..=EntityId::MAX_NUMBER)
            .rev()
            .filter(|site| !sites.contains(site));
        let free_sites: Vec<_> = unused.collect();
        let most = free_sites.len() / sites.len() + 1;
        ensure!(
            count < most,
            "the capture has {} sites, so --multiply can be at most {most}",
            sites.len()
        );

        let anchor = Geodetic::from_geocentric(anchor_m);
        let (axes, columns) = (anchor.axes(), count.isqrt() + 1);
        let place = |cell: usize| {
            let step = axes.to_geocentric(
                [cell % columns, cell / columns, 0].map(|steps| steps as f64 * spacing_m),
            );
            let beside =
                Geodetic::from_geocentric(std::array::from_fn(|axis| anchor_m[axis] + step[axis]));
            let beside = Geodetic {
                alt_m: anchor.alt_m,
                ..beside
            };
            Move {
                from: (anchor_m, axes),
                to: (beside.to_geocentric(), beside.axes()),
            }
        };
        Ok(Self {
            sites: sites.into_iter().zip(0..).collect(),
            free_sites,
            moves: (1..=count).map(place).collect(),
        })
    }

    pub fn count(&self) -> usize {
        self.moves.len()
    }

    /// The body of a PDU for one of the copies, or `None` if the PDU is not about an entity.
    /// `lists` is room for an aggregate's members, or an emitter's systems.
    pub fn copy<'a>(
        &self,
        index: usize,
        pdu: &Pdu<'a>,
        lists: &'a mut [Vec<u8>; 2],
    ) -> Option<Body<'a>> {
        let moved = &self.moves[index];
        let renumber = |sites: &mut [&mut u16]| {
            for site in sites {
                if let Some(rank) = self.sites.get(site) {
                    **site = self.free_sites[index * self.sites.len() + rank];
                }
            }
        };
        let mut body = pdu.body().ok()?;
        match &mut body {
            Body::EntityState(state) => {
                let motion = &mut state.kinematics;
                renumber(&mut [&mut state.id.site]);
                moved.place(&mut motion.position_m);
                moved.orient(&mut motion.angles_rad);
                if !motion.algorithm.in_body_axes() {
                    moved.turn(&mut motion.velocity_mps);
                    moved.turn(&mut motion.acceleration_mps2);
                }
            }
            Body::EntityStateUpdate(update) => {
                renumber(&mut [&mut update.id.site]);
                moved.place(&mut update.position_m);
                moved.orient(&mut update.angles_rad);
                moved.turn(&mut update.velocity_mps);
            }
            Body::Fire(fire) => {
                renumber(&mut [
                    &mut fire.shooter.site,
                    &mut fire.target.site,
                    &mut fire.munition.site,
                    &mut fire.event.site,
                ]);
                moved.place(&mut fire.position_m);
                moved.turn(&mut fire.velocity_mps);
            }
            Body::Detonation(hit) => {
                renumber(&mut [
                    &mut hit.shooter.site,
                    &mut hit.target.site,
                    &mut hit.munition.site,
                    &mut hit.event.site,
                ]);
                moved.place(&mut hit.position_m);
                moved.turn(&mut hit.velocity_mps);
            }
            Body::CollisionElastic(collision) => {
                renumber(&mut [
                    &mut collision.issuer.site,
                    &mut collision.other.site,
                    &mut collision.event.site,
                ]);
                moved.turn(&mut collision.velocity_mps);
                moved.turn(&mut collision.normal);
            }
            Body::Collision(collision) => {
                renumber(&mut [
                    &mut collision.issuer.site,
                    &mut collision.other.site,
                    &mut collision.event.site,
                ]);
                moved.turn(&mut collision.velocity_mps);
            }
            Body::Transmitter(transmitter) => {
                renumber(&mut [&mut transmitter.radio.entity.site]);
                moved.place(&mut transmitter.antenna_m);
            }
            Body::Signal(signal) => renumber(&mut [&mut signal.radio.entity.site]),
            Body::Receiver(receiver) => renumber(&mut [
                &mut receiver.radio.entity.site,
                &mut receiver.transmitter.entity.site,
            ]),
            Body::AggregateState(aggregate) => {
                renumber(&mut [&mut aggregate.id.site]);
                moved.place(&mut aggregate.position_m);
                moved.orient(&mut aggregate.angles_rad);
                moved.turn(&mut aggregate.velocity_mps);
                let members = [&mut aggregate.aggregates, &mut aggregate.entities];
                for (members, storage) in members.into_iter().zip(lists) {
                    let ids = members.iter().map(|mut id| {
                        renumber(&mut [&mut id.site]);
                        id
                    });
                    *members = IdList::build(ids, storage);
                }
            }
            Body::Emission(emission) => {
                renumber(&mut [&mut emission.emitter.site, &mut emission.event.site]);
                let (mut systems, [storage, _]) = (emission.systems(), lists);
                storage.clear();
                for system in &mut systems {
                    for target in system.beams.iter_mut().flat_map(|beam| &mut beam.targets) {
                        renumber(&mut [&mut target.site]);
                    }
                    system.encode(storage);
                }
                (emission.count, emission.systems) = (systems.len() as u8, storage);
            }
            Body::Iff(iff) => renumber(&mut [&mut iff.emitter.site, &mut iff.event.site]),
            cgf_pdu::any_logistics!(_)
            | cgf_pdu::any_environment!()
            | any_management!()
            | Body::Other(_) => return None,
        }
        Some(body)
    }
}

impl Move {
    fn turned(&self, vector: [f64; 3]) -> [f64; 3] {
        self.to.1.to_geocentric(self.from.1.to_local(vector))
    }

    fn turn(&self, vector: &mut [f32; 3]) {
        *vector = self.turned(vector.map(f64::from)).map(|part| part as f32);
    }

    /// A location of all zeros means "none", and stays so.
    fn place(&self, position_m: &mut [f64; 3]) {
        if *position_m != [0.0; 3] {
            let offset = self.turned(std::array::from_fn(|axis| {
                position_m[axis] - self.from.0[axis]
            }));
            *position_m = std::array::from_fn(|axis| self.to.0[axis] + offset[axis]);
        }
    }

    fn orient(&self, angles_rad: &mut [f32; 3]) {
        let axes = BodyAxes::from_angles(*angles_rad);
        let [forward, right, down] =
            [axes.forward, axes.right, axes.down].map(|axis| self.turned(axis));
        *angles_rad = BodyAxes {
            forward,
            right,
            down,
        }
        .angles();
    }
}
