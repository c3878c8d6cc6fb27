//! Between SIMNET's PDUs and their DIS counterparts.

use std::f64::consts::TAU;

use glam::{DMat3, DVec3, Vec3};

use super::guises::Guises;
use super::layout::{self, Body, Turret, Vehicle};
use crate::dead_reckoning::{Algorithm, Kinematics};
use crate::dis::entity_state::EntityState;
use crate::dis::parameter::{Articulation, Parameter};
use crate::dis::pdu::Pdu;
use crate::dis::table as dis;
use crate::dis::warfare::Collision;
use crate::orientation::BodyAxes;
use crate::values::appearance::Appearance;
use crate::values::id::{EntityId, EventId};
use crate::values::time::Timestamp;

/// Further than this from the origin, a flat position is not on the earth.
const MAX_OFFSET_M: f64 = 1e7;
/// SIMNET's angle units in a radian.
const UNITS_PER_RAD: f64 = (1_u64 << 32) as f64 / TAU;
/// The appearance bits that both protocols have.
const APPEARANCES: [(u32, Appearance); 3] = [
    (layout::DESTROYED, Appearance::DESTROYED),
    (layout::SMOKE, Appearance::SMOKE),
    (layout::FLAMES, Appearance::FLAMES),
];

/// Where on the earth SIMNET's flat frame lies: x east, y north, z up, in metres.
pub trait FlatFrame {
    /// The geocentric position of a flat one.
    fn to_geocentric(&self, flat_m: [f64; 3]) -> [f64; 3];
    /// The flat position of a geocentric one; `None` if it is too far away to have one.
    fn to_flat(&self, geocentric_m: [f64; 3]) -> Option<[f64; 3]>;
    /// The frame's x, y and z unit vectors at a flat position, in geocentric coordinates.
    fn axes(&self, flat_m: [f64; 3]) -> [[f64; 3]; 3];
}

/// What translation needs to know.
pub(crate) struct Translator<'a, F: ?Sized> {
    /// The guises of entity types.
    pub guises: &'a Guises,
    /// The flat frame.
    pub flat: &'a F,
}

impl<F: FlatFrame + ?Sized> Translator<'_, F> {
    /// The DIS form of a PDU, and its timestamp if it has one. `parts` is room for the turret.
    pub fn to_dis<'p>(
        &self,
        id: EntityId,
        body: Body,
        parts: &'p mut [Parameter; 2],
    ) -> (Pdu<'p>, Option<Timestamp>) {
        match body {
            Body::Appearance {
                vehicle,
                velocity_mps,
                turret,
            } => {
                let angle = |units: u32| (f64::from(units as i32) / UNITS_PER_RAD) as f32;
                if let Some(Turret { azimuth, elevation }) = turret {
                    *parts = [
                        Articulation::new(
                            Articulation::TURRET_AZIMUTH,
                            0,
                            angle(azimuth.wrapping_neg()),
                        ),
                        Articulation::new(Articulation::GUN_ELEVATION, 1, angle(elevation)),
                    ]
                    .map(Articulation::to_parameter);
                }
                let state = EntityState {
                    id,
                    force: vehicle.force,
                    entity_type: self.guises.entity_type(vehicle.guise),
                    alternative_type: self.guises.entity_type(vehicle.other_guise),
                    kinematics: self.kinematics(&vehicle, velocity_mps),
                    appearance: APPEARANCES.iter().fold(Appearance(0), |all, &(bit, mask)| {
                        all.with(mask, vehicle.appearance & bit != 0)
                    }),
                    marking: vehicle.marking,
                    capabilities: vehicle.capabilities,
                    parameters: if turret.is_some() { parts } else { &[] },
                    ..EntityState::default()
                };
                let timestamp = Timestamp::from_micros(i64::from(vehicle.time_ms) * 1000, false);
                (Pdu::EntityState(state), Some(timestamp))
            }
            Body::Deactivate => {
                let appearance = Appearance::DEACTIVATED;
                (
                    Pdu::EntityState(EntityState {
                        id,
                        appearance,
                        ..EntityState::default()
                    }),
                    None,
                )
            }
            Body::Collision {
                event: number,
                other,
            } => {
                let event = EventId {
                    site: id.site,
                    application: id.application,
                    number,
                };
                (
                    Pdu::Collision(Collision {
                        issuer: id,
                        other,
                        event,
                        ..Collision::default()
                    }),
                    None,
                )
            }
        }
    }

    /// The SIMNET form of a PDU, if it has one.
    pub fn to_simnet(
        &self,
        body: &dis::Body<'_>,
        timestamp: Timestamp,
    ) -> Option<(EntityId, Body)> {
        match body {
            dis::Body::EntityState(state) if state.appearance.has(Appearance::DEACTIVATED) => {
                Some((state.id, Body::Deactivate))
            }
            dis::Body::EntityState(state) => Some((state.id, self.appearance(state, timestamp)?)),
            dis::Body::Collision(Collision {
                issuer,
                other,
                event,
                ..
            }) => Some((
                *issuer,
                Body::Collision {
                    event: event.number,
                    other: *other,
                },
            )),
            dis::Body::CollisionElastic(collision) => {
                self.to_simnet(&dis::Body::Collision(collision.plain()), timestamp)
            }
            dis::Body::Fire(_)
            | dis::Body::Detonation(_)
            | dis::Body::EntityStateUpdate(_)
            | dis::Body::Transmitter(_)
            | dis::Body::Signal(_)
            | dis::Body::Receiver(_)
            | dis::Body::AggregateState(_)
            | dis::Body::Emission(_)
            | dis::Body::Iff(_)
            | crate::any_logistics!(_)
            | crate::any_environment!()
            | crate::any_management!()
            | dis::Body::Other(_) => None,
        }
    }

    fn kinematics(&self, vehicle: &Vehicle, velocity_mps: [f32; 3]) -> Kinematics {
        let flat_m = vehicle.position_m;
        if !flat_m.iter().all(|offset| offset.abs() < MAX_OFFSET_M) {
            // Whatever was wrong with it, NaN or too large, `Kinematics::check` will name.
            let position_m = flat_m.map(|offset| offset * MAX_OFFSET_M);
            return Kinematics {
                position_m,
                ..Kinematics::default()
            };
        }
        let frame = DMat3::from_cols_array_2d(&self.flat.axes(flat_m));
        let turned = |vector: [f32; 3]| frame * Vec3::from(vector).as_dvec3();
        let [right, forward, up] = vehicle.rotation.map(turned);
        let stationary = vehicle.flags & layout::STATIONARY != 0;
        Kinematics {
            position_m: self.flat.to_geocentric(flat_m),
            velocity_mps: if stationary {
                [0.0; 3]
            } else {
                turned(velocity_mps).as_vec3().into()
            },
            angles_rad: BodyAxes::from_matrix(DMat3::from_cols(forward, right, -up)).angles(),
            algorithm: Algorithm::FPW,
            ..Kinematics::default()
        }
    }

    fn appearance(&self, state: &EntityState<'_>, timestamp: Timestamp) -> Option<Body> {
        let motion = &state.kinematics;
        motion.check().ok()?;
        let position_m = self.flat.to_flat(motion.position_m)?;
        let frame = DMat3::from_cols_array_2d(&self.flat.axes(position_m)).transpose();
        let turned = |vector: [f64; 3]| (frame * DVec3::from(vector)).as_vec3();
        let axes = BodyAxes::from_angles(motion.angles_rad);
        let frozen = state.appearance.has(Appearance::FROZEN);
        let velocity = if frozen {
            Vec3::ZERO
        } else {
            turned(motion.velocity_after(0.0))
        };
        let guise = self.guises.guise(state.entity_type);
        let vehicle = Vehicle {
            force: state.force,
            guise,
            other_guise: Some(self.guises.guise(state.alternative_type))
                .filter(|&other| other != 0)
                .unwrap_or(guise),
            position_m,
            rotation: [turned(axes.right), turned(axes.forward), -turned(axes.down)]
                .map(Into::into),
            appearance: APPEARANCES
                .iter()
                .filter_map(|&(bit, mask)| state.appearance.has(mask).then_some(bit))
                .sum(),
            marking: state.marking,
            time_ms: ((timestamp.micros() + 500) / 1000) as u32,
            capabilities: state.capabilities,
            engine_speed: 0,
            flags: if velocity == Vec3::ZERO {
                layout::STATIONARY
            } else {
                0
            },
        };
        let units = |angle_rad: Option<f32>| {
            (f64::from(angle_rad.unwrap_or(0.0)) * UNITS_PER_RAD).round() as i64 as u32
        };
        let azimuth = Articulation::find(state.parameters, Articulation::TURRET_AZIMUTH);
        let elevation = Articulation::find(state.parameters, Articulation::GUN_ELEVATION);
        let turret = azimuth.or(elevation).map(|_| Turret {
            azimuth: units(azimuth).wrapping_neg(),
            elevation: units(elevation),
        });
        Some(Body::Appearance {
            vehicle,
            velocity_mps: velocity.into(),
            turret,
        })
    }
}
