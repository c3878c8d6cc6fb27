//! Whether the parts of a saved state fit together. A checksum cannot tell: a faulty build, or a
//! person, writes a right one too.

use cgf_executive::{BlockId, Executive};

use super::Sections;
use crate::kernel::ENTITIES_MAX;
use crate::messages::{
    AgentMessage, CombatMessage, ConsoleMessage, DrivingMessage, ExerciseMessage, Message,
    UnitMessage,
};
use crate::motion::Body;
use crate::world::Managers;

impl Sections {
    /// Names the first part that is at odds with the rest.
    pub(super) fn check(&self) -> Result<(), &'static str> {
        let queue = &self.executive.queue;
        let entities: Vec<BlockId> = self.roster.identities.iter().map(|it| it.block).collect();
        let is_entity = |block: BlockId| entities.binary_search(&block).is_ok();
        let is_live = |block: BlockId| queue.is_live(block);
        let all = || entities.iter().copied();
        let fits = |(to, message): (BlockId, &Message)| match message {
            Message::Console(ConsoleMessage::ScenarioOrder(index)) => {
                *index < self.exercise.scenario.orders.len()
            }
            Message::Driving(DrivingMessage::Plan) => true,
            Message::Driving(_)
            | Message::Exercise(ExerciseMessage::Alert | ExerciseMessage::Damaged)
            | Message::Combat(
                CombatMessage::Aim
                | CombatMessage::Sweep
                | CombatMessage::Crash
                | CombatMessage::Release,
            )
            | Message::Units(UnitMessage::Driven(_))
            | Message::Agents(
                AgentMessage::Brief(_) | AgentMessage::Dismiss(_) | AgentMessage::Delivery(_),
            ) => is_entity(to) || !is_live(to),
            Message::Agents(AgentMessage::Wake | AgentMessage::OrderEnded { .. }) => {
                self.agents.has(to) || !is_live(to)
            }
            Message::Combat(CombatMessage::ShotImpact(shot)) => {
                shot.munition.is_below(self.catalog.munitions.len())
            }
            Message::Combat(CombatMessage::Barrage(barrage)) => {
                barrage.munition.is_below(self.catalog.munitions.len())
            }
            _ => true,
        };
        let has_agent = |entity| self.agents.has(entity);
        let body = |entity| {
            self.motion
                .bodies
                .get(entities.binary_search(&entity).ok()?)
        };
        let kind = |entity| body(entity).and_then(|it| self.catalog.types.get(it.kind.place()));
        let is_seated = |rider: &Body| {
            let carrier = rider.model.carrier();
            carrier
                .is_none_or(|it| body(it).is_some_and(|carrier| carrier.model.carrier().is_none()))
        };
        let parts = [
            ("catalog", self.catalog.is_valid()),
            ("executive", queue.is_sound()),
            (
                "managers",
                self.executive.managers == Managers::register(&mut Executive::new())
                    && is_live(self.executive.managers.console),
            ),
            (
                "roster",
                entities.len() <= ENTITIES_MAX
                    && entities.is_sorted_by(|a, b| a.index() < b.index())
                    && all().all(is_live),
            ),
            (
                "bodies",
                self.motion.bodies.iter().map(|it| it.id).eq(all())
                    && (self.motion.bodies.iter())
                        .all(|it| it.kind.is_below(self.catalog.types.len()) && is_physical(it)),
            ),
            (
                "drivers",
                self.driving.is_valid() && self.driving.entities().eq(all()),
            ),
            (
                "agents",
                self.agents.is_valid(is_entity)
                    && self
                        .driving
                        .serving_behaviors()
                        .all(|it| self.agents.has(it)),
            ),
            ("sensing", self.sensing.is_valid(&is_entity)),
            ("combat", self.combat.is_valid(&is_entity)),
            ("tactics", self.tactics.is_valid(&is_entity, &has_agent)),
            ("units", self.units.is_valid(&is_entity)),
            ("sky", self.sky.is_valid(self.catalog.munitions.len())),
            ("avionics", self.avionics.is_valid(&is_entity)),
            ("smoke", self.smoke.clouds.is_valid()),
            (
                "artillery",
                self.artillery.is_valid(
                    &|it| kind(it).map_or(0, |kind| kind.weapons.len()),
                    &has_agent,
                ),
            ),
            ("engineering", self.engineering.is_valid(&has_agent)),
            (
                "logistics",
                self.logistics
                    .is_valid(&is_entity, self.catalog.munitions.len()),
            ),
            (
                "riders",
                self.motion.bodies.iter().all(is_seated)
                    && self.mounting.is_valid(&is_entity, &has_agent),
            ),
            ("messages", queue.messages().all(fits)),
            (
                "update manager",
                self.updates.is_valid() && self.updates.entities().eq(all()),
            ),
            ("tracker", self.tracker.table.is_valid()),
            ("outbox", self.outbox.is_valid()),
            ("orders", self.orders.is_valid(self.events.count())),
        ];
        parts.iter().find(|it| !it.1).map_or(Ok(()), |it| Err(it.0))
    }
}

/// Whether a hull is of a size, at a place and in a motion that the laws can work with.
fn is_physical(body: &Body) -> bool {
    let (hull, activity) = (&body.hull, &body.activity);
    let state = &activity.from;
    let bounded = [
        (state.position.length(), 1e7),
        (state.direction.length() - 1.0, 1e-3),
        (state.speed_mps, 1e4),
        (activity.acceleration_mps2, 1e12),
        (activity.turn_radps, 1e12),
        (hull.half_length_m, 1e3),
        (hull.half_width_m, 1e3),
    ];
    bounded.iter().all(|(value, most)| value.abs() <= *most)
}
