//! The list of subsystems, and what each one does at each point in an entity's life.

use cgf_executive::BlockId;

use super::state::{AgentAccess, Exercise};
use crate::catalog::Damage;
use crate::combat::Combat;
use crate::driving::Driving;
use crate::scenario::EntitySpec;
use crate::sensing::Sensing;
use crate::tactics::Tactics;
use crate::units::{self, Units};
use crate::world::Clouds;

/// An entity that has just been put into the world.
pub(super) struct Newcomer<'a> {
    pub(super) entity: BlockId,
    pub(super) spec: &'a EntitySpec,
    /// The entity's place among the entities that are made together.
    pub(super) nth: usize,
    /// Whether it is one of those that the scenario starts with.
    pub(super) is_starting: bool,
}

/// One subsystem's hooks. Those that build up are called from the first subsystem to the last.
/// Those that take down, `destroyed` and `removing`, are called from the last to the first, so a
/// subsystem can always rely on the ones before it.
struct Subsystem {
    /// The scenario starts, or starts again. No entity is left, and the exercise has its new seed.
    restart: fn(&mut Exercise),
    spawned: fn(&mut Exercise, &Newcomer),
    /// The entity has news of a contact, an order to fire, or new rules of engagement.
    alerted: fn(&mut Exercise, BlockId),
    /// The entity is a wreck. `damaged` follows.
    destroyed: fn(&mut Exercise, BlockId),
    /// The entity's damage or supplies have changed.
    damaged: fn(&mut Exercise, BlockId),
    /// The entity is about to leave the world.
    removing: fn(&mut Exercise, BlockId),
}

const NO_HOOKS: Subsystem = Subsystem {
    restart: |_| {},
    spawned: |_, _| {},
    alerted: |_, _| {},
    destroyed: |_, _| {},
    damaged: |_, _| {},
    removing: |_, _| {},
};

const SUBSYSTEMS: &[Subsystem] = &[
    DRIVING,
    UPDATES,
    SENSING,
    UNITS,
    SMOKE,
    COMBAT,
    TACTICS,
    ARTILLERY,
    ENGINEERING,
    LOGISTICS,
    MOUNTING,
    AVIONICS,
    AGENTS,
];

const DRIVING: Subsystem = Subsystem {
    restart: |ex| ex.driving = Driving::new(ex.scenario.terrain.traffic_side),
    spawned: |ex, new| {
        ex.world.bodies.set_road(new.entity, new.spec.road);
        if let Some(flight) = ex
            .world
            .bodies
            .flight_mut(new.entity)
            .filter(|_| new.spec.is_landed)
        {
            flight.touch_down();
        }
        ex.driving.add(&mut ex.world, new.entity, new.is_starting);
    },
    damaged: |ex, entity| ex.driving.damaged(&mut ex.world, entity),
    removing: |ex, entity| ex.driving.remove(&mut ex.world, entity),
    ..NO_HOOKS
};

const UPDATES: Subsystem = Subsystem {
    spawned: |ex, new| ex.updates.add(&mut ex.world, new.entity, new.nth),
    removing: |ex, entity| ex.updates.remove(entity),
    ..NO_HOOKS
};

const SENSING: Subsystem = Subsystem {
    restart: |ex| {
        let visibility_m = ex.scenario.visibility.unwrap_or(Sensing::CLEAR_M);
        ex.sensing = Sensing::new(ex.seed, visibility_m);
        ex.sensing.is_night = ex.scenario.night;
    },
    spawned: |ex, new| {
        ex.sensing
            .add(&mut ex.world, new.entity, new.spec.net.as_deref())
    },
    destroyed: |ex, entity| ex.sensing.forget(entity),
    removing: |ex, entity| {
        ex.switch_radio_off(entity);
        ex.sensing.remove(&ex.world, entity);
    },
    ..NO_HOOKS
};

const UNITS: Subsystem = Subsystem {
    restart: |ex| ex.units = Units::new(ex.seed),
    spawned: |ex, new| {
        if let Some(unit) = &new.spec.unit {
            ex.units.enlist(new.entity, unit);
        }
    },
    alerted: |ex, entity| {
        ex.units.alerted(&mut ex.world, &ex.sensing, entity);
        ex.units.flee_shelling(&mut ex.world, &ex.sensing, entity);
    },
    damaged: |ex, entity| {
        let mut cx = units::Context::new(&mut ex.world, &mut ex.driving);
        ex.units.member_changed(&mut cx, entity);
    },
    removing: |ex, entity| {
        let mut cx = units::Context::new(&mut ex.world, &mut ex.driving);
        ex.units.remove(&mut cx, entity);
    },
    ..NO_HOOKS
};

const COMBAT: Subsystem = Subsystem {
    restart: |ex| ex.combat = Combat::default(),
    spawned: |ex, new| {
        if let Some(roe) = new.spec.roe {
            ex.combat.command_roe(&mut ex.world, new.entity, roe);
        }
    },
    alerted: alert_gunner,
    damaged: alert_gunner,
    removing: |ex, entity| ex.combat.remove(&mut ex.world, entity),
    ..NO_HOOKS
};

fn alert_gunner(ex: &mut Exercise, entity: BlockId) {
    ex.combat
        .alert(&mut ex.world, &ex.driving, &ex.sensing, entity);
}

const TACTICS: Subsystem = Subsystem {
    restart: |ex| ex.tactics = Tactics::default(),
    destroyed: |ex, entity| ex.tactics.drop_post(entity),
    removing: |ex, entity| ex.tactics.remove(entity),
    ..NO_HOOKS
};

const SMOKE: Subsystem = Subsystem {
    restart: |ex| {
        let wind_mps = ex.scenario.wind.velocity_mps().unwrap_or_default();
        (ex.smoke, ex.world.clouds) = (
            Default::default(),
            Clouds {
                wind_mps,
                list: Vec::new(),
            },
        );
    },
    removing: |ex, entity| ex.smoke.reload(entity),
    ..NO_HOOKS
};

const ARTILLERY: Subsystem = Subsystem {
    restart: |ex| ex.artillery = Default::default(),
    spawned: |ex, new| ex.artillery.add(&ex.world, new.entity),
    removing: |ex, entity| ex.artillery.remove(entity),
    ..NO_HOOKS
};

const ENGINEERING: Subsystem = Subsystem {
    restart: Exercise::restart_fieldworks,
    removing: |ex, entity| ex.engineering.cancel(entity, None),
    ..NO_HOOKS
};

const LOGISTICS: Subsystem = Subsystem {
    restart: |ex| ex.logistics = Default::default(),
    spawned: |ex, new| ex.logistics.add(&mut ex.world, new.entity),
    removing: |ex, entity| ex.logistics.remove(entity),
    ..NO_HOOKS
};

const MOUNTING: Subsystem = Subsystem {
    restart: |ex| ex.mounting = Default::default(),
    spawned: |ex, new| {
        if let Some(carrier) = new
            .spec
            .carrier
            .as_ref()
            .and_then(|name| ex.world.roster.find(name))
        {
            ex.driving.board(&mut ex.world, new.entity, carrier);
        }
    },
    damaged: |ex, entity| ex.mounting.damaged(&mut ex.world, entity),
    removing: |ex, entity| ex.mounting.remove(&mut ex.world, &mut ex.driving, entity),
    ..NO_HOOKS
};

const AVIONICS: Subsystem = Subsystem {
    restart: |ex| (ex.avionics, ex.world.sky) = Default::default(),
    spawned: |ex, new| ex.avionics.add(&mut ex.world, new.entity),
    removing: |ex, entity| ex.avionics.remove(&mut ex.world, entity),
    ..NO_HOOKS
};

const AGENTS: Subsystem = Subsystem {
    restart: |ex| {
        ex.agents.restart(ex.seed);
        ex.restart_areas();
    },
    destroyed: |ex, entity| {
        let AgentAccess { agents, mut cx } = ex.agent_access();
        agents.perish(&mut cx, entity);
    },
    removing: |ex, entity| {
        let AgentAccess { agents, mut cx } = ex.agent_access();
        agents.remove(&mut cx, entity);
    },
    ..NO_HOOKS
};

impl Exercise {
    pub(super) fn restart_subsystems(&mut self) {
        for subsystem in SUBSYSTEMS {
            (subsystem.restart)(self);
        }
    }

    pub(super) fn spawned(&mut self, newcomer: &Newcomer) {
        for subsystem in SUBSYSTEMS {
            (subsystem.spawned)(self, newcomer);
        }
    }

    pub(crate) fn alerted(&mut self, entity: BlockId) {
        for subsystem in SUBSYSTEMS {
            (subsystem.alerted)(self, entity);
        }
    }

    pub(crate) fn damaged(&mut self, entity: BlockId) {
        if self.world.bodies[entity].damage == Damage::Destroyed {
            for subsystem in SUBSYSTEMS.iter().rev() {
                (subsystem.destroyed)(self, entity);
            }
        }
        for subsystem in SUBSYSTEMS {
            (subsystem.damaged)(self, entity);
        }
    }

    pub(super) fn removing(&mut self, entity: BlockId) {
        for subsystem in SUBSYSTEMS.iter().rev() {
            (subsystem.removing)(self, entity);
        }
    }
}
