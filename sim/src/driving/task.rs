//! What a hull is being driven by, and how an order changes that.

use serde::{Deserialize, Serialize};

use super::aviator::Sortie;
use super::helm::Helm;
use super::journey::Journey;
use super::leg::Leg;
use super::manual::Manual;
use super::pilot::Course;
use super::voyage::Voyage;
use crate::catalog::PlatformType;
use crate::messages::{Itinerary, Order};

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Task {
    Manual(Manual),
    Goto(Leg),
    Journey(Box<Journey>),
    /// A route that becomes a journey when the driver next decides.
    Route(Box<Itinerary>),
    Flight(Box<Course>),
    Sortie(Box<Sortie>),
    Voyage(Box<Voyage>),
}

impl Task {
    /// The task after an order. An order for the speed keeps the turn, and the other way round.
    pub(super) fn ordered(&self, order: Order, helm: &Helm, kind: &PlatformType) -> Self {
        let standing = match *self {
            // A fixed wing that circles goes on at the speed that it has.
            Self::Manual(manual) if manual.speed_mps != 0.0 || helm.limits.can_stop() => manual,
            _ => Manual::straight(helm.state.speed_mps),
        };
        let turning = |turn_radps, heading_rad| Manual {
            turn_radps,
            heading_rad,
            pivot: None,
            ..standing
        };
        match order {
            Order::Mark
            | Order::Acceleration { .. }
            | Order::Altitude { .. }
            | Order::Turret { .. }
            | Order::Gun { .. }
            | Order::Fire { .. } => self.clone(),
            Order::Fly(points) => Self::Sortie(Box::new(Sortie::Plan {
                points: points.into(),
                speed_mps: kind.cruise_speed_mps,
            })),
            Order::Land { at } => Self::Sortie(Box::new(Sortie::Landing {
                at,
                is_outbound: false,
                is_final: false,
            })),
            Order::Wing { leader, station } => {
                Self::Sortie(Box::new(Sortie::Wing { leader, station }))
            }
            Order::TakeOff => Self::Manual(Manual::straight(
                kind.cruise_speed_mps * f64::from(kind.is_airplane()),
            )),
            Order::Goto {
                to,
                speed_mps,
                through,
            } if kind.abilities().floats => {
                let speed_mps = speed_mps.unwrap_or(kind.cruise_speed_mps);
                Self::Voyage(Box::new(Voyage::new(
                    helm.now,
                    [to].into(),
                    speed_mps,
                    through,
                )))
            }
            Order::Goto {
                to,
                speed_mps,
                through,
            } if !kind.abilities().plans_routes => Self::Flight(Box::new(Course {
                points: [to].into(),
                speed_mps: speed_mps.unwrap_or(kind.cruise_speed_mps),
                through,
            })),

            Order::Halt => Self::Manual(Manual::default()),
            Order::Speed { mps: speed_mps } => Self::Manual(Manual {
                speed_mps,
                ..standing
            }),
            Order::Turn { radps } => Self::Manual(turning(radps, None)),
            Order::Heading { rad } => Self::Manual(turning(0.0, Some(rad))),
            Order::Goto {
                to,
                speed_mps,
                through,
            } => {
                let leg = Leg::new(to, speed_mps.unwrap_or(kind.cruise_speed_mps));
                let end_speed_mps = if through { leg.speed_mps } else { 0.0 };
                Self::Goto(Leg {
                    end_speed_mps,
                    room_m: leg.room_m.max(helm.limits.radius_m),
                    ..leg
                })
            }
            Order::Back { distance_m } => {
                let to = helm.state.position - helm.state.direction * distance_m;
                Self::Goto(Leg {
                    reverse: true,
                    ..Leg::new(to, kind.reverse_speed_mps)
                })
            }
            Order::Route(itinerary) => Self::Route(itinerary),
        }
    }
}
