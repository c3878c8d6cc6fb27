//! Obeying an exercise manager. Most of its requests are carried out as the operator's commands.

use cgf_executive::BlockId;

use super::execute::SCENARIO_TICKET;
use super::state::Console;
use crate::exercise::Exercise;
use crate::link::{Ask, Request};
use crate::messages::Transition;

// The actions of SISO-REF-010 that are carried out.
const RECALL_INITIAL_PARAMETERS: u32 = 9;
const SERVICE_STATION_RESUPPLY: u32 = 13;
const TAILGATE_RESUPPLY: u32 = 14;
const STATUS_REQUEST: u32 = 23;
const SEND_OBJECT_STATE: u32 = 24;
const RECONSTITUTE: u32 = 25;
const TELEPORT: u32 = 35;
const RUN: u32 = 42;

impl Console {
    /// Obeys a request if it can, and answers it. A repeat of a reliable request is only answered.
    pub(crate) fn serve(&mut self, exercise: &mut Exercise, request: Request, ask: &Ask) {
        let now = exercise.world.link_now();
        let able = exercise.inbox.management.recall(&request, now);
        let able = able.unwrap_or_else(|| {
            let able = self.comply(exercise, request, ask);
            exercise.inbox.management.remember(request, now, able);
            able
        });
        request.answer(ask, able, &exercise.world, &mut exercise.outbox);
    }

    /// Does what is asked, and says whether it could.
    fn comply(&mut self, exercise: &mut Exercise, request: Request, ask: &Ask) -> bool {
        let (world, link) = (&mut exercise.world, &exercise.outbox.link);
        let (management, entity) = (&mut exercise.inbox.management, request.entity(world, link));
        match *ask {
            // A question changes nothing, so it is answered whatever `network.obey` says.
            Ask::Query(ref wanted, interval_s) => {
                management.subscribe(world, request, wanted, interval_s);
                true
            }
            Ask::Action(STATUS_REQUEST, _) => request.is_for_node() || entity.is_some(),
            _ if !link.obey => false,
            // A Create says nothing of the entity's type or place.
            Ask::Create | Ask::Records => false,
            Ask::Remove => {
                let entities = request.entities(world, link);
                exercise.remove_all(&entities);
                !entities.is_empty()
            }
            // One entity cannot be frozen by itself.
            Ask::Transition(..) if !request.is_for_node() => false,
            Ask::Transition(transition, ..=0) => {
                self.make_transition(exercise, transition);
                true
            }
            Ask::Transition(transition, notice_us) => {
                management.schedule(world, transition, notice_us)
            }
            Ask::Set(place_m) | Ask::Action(TELEPORT, place_m) => {
                let place = place_m.and_then(|at| world.terrain.arena().from_geocentric(at));
                entity.zip(place).is_some_and(|(entity, ([x, y, _], _))| {
                    let line = format!("place {} {x:.3},{y:.3}", exercise.world.roster[entity].id);
                    self.command(exercise, &line)
                })
            }
            Ask::Action(action, _) => self.act(exercise, request, action),
        }
    }

    fn act(&mut self, exercise: &mut Exercise, request: Request, action: u32) -> bool {
        let entities = request.entities(&exercise.world, &exercise.outbox.link);
        match action {
            RECALL_INITIAL_PARAMETERS => request.is_for_node() && self.command(exercise, "reset"),
            RUN => request.is_for_node() && self.command(exercise, "resume"),
            SERVICE_STATION_RESUPPLY | TAILGATE_RESUPPLY => {
                self.command_each(exercise, "resupply", &entities)
            }
            RECONSTITUTE => ["repair", "resupply"]
                .iter()
                .all(|verb| self.command_each(exercise, verb, &entities)),
            SEND_OBJECT_STATE if exercise.outbox.is_silent(&exercise.world) => false,
            SEND_OBJECT_STATE if request.is_for_node() => {
                exercise.updates.announce_all(&mut exercise.world);
                true
            }
            SEND_OBJECT_STATE => {
                for &entity in &entities {
                    exercise.updates.add(&mut exercise.world, entity, 0);
                }
                !entities.is_empty()
            }
            _ => false,
        }
    }

    /// Carries out a Start or a Stop whose time has come.
    pub(super) fn make_transition(&mut self, exercise: &mut Exercise, transition: Transition) {
        match transition {
            Transition::Start(date) => {
                self.set_paused(exercise, false);
                date.inspect(|&date| exercise.set_date(date));
            }
            Transition::Stop { reason, behavior } => {
                self.set_paused(exercise, true);
                if reason == Transition::STOP_FOR_RESET {
                    self.command(exercise, "reset");
                }
                exercise.begin_stop(reason, behavior);
            }
        }
    }

    fn command_each(&mut self, exercise: &mut Exercise, verb: &str, entities: &[BlockId]) -> bool {
        let obeys = |&entity: &BlockId| {
            let line = format!("{verb} {}", exercise.world.roster[entity].id);
            self.command(exercise, &line)
        };
        !entities.is_empty() && entities.iter().all(obeys)
    }

    /// Runs a command for which no client waits, and says whether it was accepted.
    fn command(&mut self, exercise: &mut Exercise, line: &str) -> bool {
        let result = self.obey(exercise, SCENARIO_TICKET, line);
        result
            .inspect_err(|refusal| tracing::debug!("a manager's `{line}` was refused: {refusal}"))
            .is_ok()
    }
}
