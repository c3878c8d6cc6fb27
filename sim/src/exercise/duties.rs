//! The subsystems that work at ticks, and the PDUs that are theirs.

use cgf_pdu::{Body, Pdu, any_logistics};

use super::state::{AgentAccess, Exercise};
use crate::agents::{Areas, load};
use crate::avionics::notice_iff;
use crate::combat;
use crate::kernel::{Code, Refusal};
use crate::messages::Duty;

impl Exercise {
    pub(crate) fn tick(&mut self, duty: Duty) {
        let mut cx = combat::Context {
            world: &mut self.world,
            outbox: &mut self.outbox,
            driving: &mut self.driving,
            sensing: &mut self.sensing,
            smoke: &mut self.smoke,
            tracers: Vec::new(),
        };
        let combat = &mut self.combat;
        match duty {
            Duty::Mounting => self.mounting.tick(cx.world, cx.driving),
            Duty::Artillery => self.artillery.tick(&mut cx, combat),
            Duty::Missiles => combat.fly_missiles(&mut cx, self.updates.settings()),
            Duty::Avionics => self.avionics.tick(&mut cx, combat),
            Duty::Smoke => cx.smoke.tick(cx.world, cx.outbox),
            Duty::Engineering => self.engineering.tick(&mut cx, combat, &self.units),
            Duty::Logistics => self.logistics.tick(&mut cx, combat),
        }
        for tracer in &cx.tracers {
            self.display.notice_shot(cx.world, tracer);
        }
        self.heed_fieldworks();
    }

    /// Hands the inbox's clouds, objects, emissions and logistics to their subsystems.
    pub(super) fn take_services(&mut self) {
        let (world, outbox) = (&mut self.world, &mut self.outbox);
        for (id, capabilities) in self.inbox.suppliers.drain(..) {
            self.logistics.notice_supplier(world, id, capabilities);
        }
        for (stamp, bytes) in self.inbox.services.drain(..) {
            match Pdu::Other(&bytes).body() {
                Ok(Body::EnvironmentalProcess(process)) => {
                    self.smoke.notice_process(world, &process)
                }
                Ok(Body::ArealObject(object)) => self.engineering.notice_area(world, &object),
                Ok(Body::LinearObject(object)) => self.engineering.notice_line(world, &object),
                Ok(Body::Iff(iff)) => notice_iff(world, &iff),
                Ok(Body::Emission(emission)) if !world.executive.is_paused() => self
                    .avionics
                    .hear_radar(world, emission.emitter, &emission.systems()),
                // Frozen entities take no part.
                Ok(body @ any_logistics!(_)) if !world.executive.is_paused() => {
                    self.logistics.serve(world, outbox, &body, stamp);
                    self.logistics.be_served(world, outbox, &body);
                }
                _ => {}
            }
        }
    }

    /// Has the ground, the drivers and the surveys follow any change of the fieldworks.
    pub(crate) fn heed_fieldworks(&mut self) {
        if std::mem::take(&mut self.engineering.has_changed) {
            self.world.lay_fieldworks();
            self.tactics.start_again();
            self.driving.heed_fieldworks(&mut self.world);
        }
    }

    /// Puts the scenario's minefields and obstacles in place of all others. They are its default node's.
    pub(super) fn restart_fieldworks(&mut self) {
        self.engineering = Default::default();
        self.world.fieldworks.list.clear();
        if self.scenario.share(&self.outbox.link).owns(None) {
            let specs = self.scenario.fieldworks(&self.world.terrain);
            for spec in specs.into_iter().flatten() {
                self.engineering
                    .build(&mut self.world, &self.outbox, spec)
                    .ok();
            }
        }
        self.engineering.has_changed = true;
        self.heed_fieldworks();
    }

    /// Gives the behaviours other named areas. After a refusal nothing has changed.
    pub(crate) fn set_areas(&mut self, areas: Areas) -> Result<(), Refusal> {
        let AgentAccess { agents, mut cx } = self.agent_access();
        let loaded = load(&agents.sources, &areas);
        let (library, _) = loaded.map_err(|error| Refusal::of(Code::BadFile, error.to_string()))?;
        agents.areas = areas;
        agents.reload(&mut cx, library, agents.sources.clone());
        Ok(())
    }

    /// Takes the scenario's areas back, unless the behaviours have come to need others.
    pub(super) fn restart_areas(&mut self) {
        let areas = self
            .scenario
            .resolve_areas(&self.world.terrain)
            .unwrap_or_default();
        if areas != self.agents.areas {
            self.set_areas(areas).ok();
        }
    }
}
