//! The table of events: each kind, its fields in the order of its JSON, and what they mean.
//!
//! The comments in this table are also the text of `docs/events.md`.

use glam::DVec2;

use super::table::{events, fields};
use crate::kernel::Refusal;
use crate::text::values::rounded;

fields! {
    /// How and where an order, a behaviour or a mission ended.
    OrderEnd {
        /// Where the entity was, or the middle of the unit, in metres east of the arena's corner.
        x: Option<f64>,
        /// The same, in metres north.
        y: Option<f64>,
        /// The unit whose mission ended.
        unit: Option<String>,
        /// The mission that ended.
        mission: Option<String>,
        /// In `failed`, the cause: one of the [codes](#codes), or a behaviour's own.
        code: Option<String>,
        /// In `failed`, the cause as a sentence.
        reason: Option<String>,
        /// The behaviour that ended. It is null if the behaviour could not start.
        behavior: Option<Option<String>>,
        /// The states that a behaviour was in when it failed.
        stack: Option<Vec<String>>,
        /// The text of a scenario's order that the node refused.
        command: Option<String>,
    }
}

impl OrderEnd {
    /// The end of an order that has no place.
    pub(crate) fn of(order: u64) -> Self {
        Self {
            order: Some(order),
            ..Self::default()
        }
    }

    /// The end of an order for an entity or a unit, which is now at `position`.
    pub(crate) fn at(order: Option<u64>, position: DVec2) -> Self {
        Self {
            order,
            x: Some(rounded(position.x, 3)),
            y: Some(rounded(position.y, 3)),
            ..Self::default()
        }
    }

    /// The end of one of the scenario's orders, which could not be given.
    pub(crate) fn refused(refusal: Refusal) -> Self {
        Self {
            code: Some(refusal.code.to_owned()),
            reason: Some(refusal.reason),
            ..Self::default()
        }
    }
}

events! {
    ends {
        /// An entity or a unit has reached the place that it was sent to.
        Arrived = "arrived",
        /// An order of any other kind has been carried out.
        Completed = "completed",
        /// An order could not be carried out.
        Failed = "failed",
        /// An order was replaced by another, or its entity was removed.
        Cancelled = "cancelled",
    }

    /// The node has made an entity.
    Created = "created" {
        /// The entity's DIS id, as `site:application:entity`.
        id: String,
    }
    /// The node has removed an entity, an area, an obstacle or a minefield.
    Removed = "removed"
    /// A hull has run into something, and has stopped.
    Collided = "collided" {
        /// The other entity's name or id, the kind of obstacle, or `edge` for the edge of the arena.
        with: String,
    }
    /// A hull has stopped, as the ground is too steep or its type cannot move that way.
    Stalled = "stalled"
    /// An entity's route is far longer than the straight line to its goal.
    Detour = "detour" {
        /// The route's length in metres.
        length: f64,
        /// The length of the straight line.
        straight: f64,
    }
    /// An entity has used the last of its fuel.
    OutOfFuel = "out_of_fuel"

    /// An entity's own sensors have found another entity.
    Detected = "detected" {
        /// The name of the entity that was found.
        target: String,
        /// Where the target is, in metres east of the arena's corner.
        x: f64,
        /// The same, in metres north.
        y: f64,
        /// The DIS id of the entity whose sensors found the target.
        observer_id: String,
        /// The target's DIS id.
        target_id: String,
    }
    /// This node has fired a shot.
    Fired = "fired" {
        /// The shooter's name. It is null for a round of a barrage.
        shooter: Option<String>,
        /// The target's name. It is null for a round of a barrage.
        target: Option<String>,
        /// The munition's name.
        munition: String,
        /// Where the shot starts, as `[x, y]`.
        from: [f64; 2],
        /// Where the shot is to land, as `[x, y]`.
        to: [f64; 2],
        /// The shooter's DIS id, or null where `shooter` is null.
        shooter_id: Option<String>,
        /// The target's DIS id, or null where `target` is null.
        target_id: Option<String>,
        /// The event id in the shot's Fire and Detonation PDUs, as `site:application:number`.
        event_id: String,
    }
    /// One of this node's entities has been struck, or harmed by a detonation nearby.
    Hit = "hit" {
        /// The shooter's name. It is null if no entity fired the shot.
        shooter: Option<String>,
        /// The name of the entity that was hit.
        target: String,
        /// The munition's name, or its DIS type if the node does not know the munition.
        munition: String,
        /// The face that was struck: `front`, `side` or `rear`, or `burst` for a detonation nearby.
        aspect: &'static str,
        /// The entity's damage after the hit.
        damage: &'static str,
        /// The shooter's DIS id, or null where `shooter` is null.
        shooter_id: Option<String>,
        /// The target's DIS id.
        target_id: String,
        /// The event id in the Detonation PDU, which is also that of the shot's `fired` event.
        event_id: String,
    }
    /// One of this node's entities has been destroyed.
    Destroyed = "destroyed" {
        /// The shooter's name. It is null if no entity fired the shot, or after the `damage` command.
        shooter: Option<String>,
        /// The name of the entity that was destroyed.
        target: String,
        /// As in `hit`. It is null after the `damage` command.
        munition: Option<String>,
        /// The shooter's DIS id, or null where `shooter` is null.
        shooter_id: Option<String>,
        /// The target's DIS id.
        target_id: String,
        /// As in `hit`. It is null after the `damage` command.
        event_id: Option<String>,
    }

    /// A person has taken a seat in a carrier.
    Mounted = "mounted" {
        /// The carrier's name.
        carrier: String,
    }
    /// A person has left a carrier.
    Dismounted = "dismounted" {
        /// The carrier's name.
        carrier: String,
    }
    /// An observer's call for fire has reached guns that can answer it.
    FireCalled = "fire_called" {
        /// The names of the guns.
        guns: Vec<String>,
        /// The munition's name.
        munition: String,
        /// Where the observer has reported the target, in metres east of the arena's corner.
        x: f64,
        /// The same, in metres north.
        y: f64,
    }
    /// A vehicle has fired a salvo from its smoke launchers.
    Smoke = "smoke"
    /// An entity has found a minefield or an obstacle that its side did not know of.
    Found = "found" {
        /// `minefield` or `obstacle`.
        kind: &'static str,
        /// Its name, or its DIS id if it is another simulator's.
        name: String,
    }
    /// An entity has opened a lane through a minefield or an obstacle.
    Breached = "breached" {
        /// As in `found`.
        name: String,
        /// Where the lane begins, as `[x, y]`.
        from: [f64; 2],
        /// Where the lane ends.
        to: [f64; 2],
    }
    /// Supplies have passed between two entities, of which one or both are this node's.
    Resupplied = "resupplied" {
        /// The name of the entity that gave them.
        supplier: String,
        /// The name of the entity that took them.
        receiver: String,
        /// The litres of fuel.
        fuel: f64,
        /// The rounds of all munitions.
        rounds: f64,
    }
    /// One entity has repaired another. One or both are this node's.
    Repaired = "repaired" {
        /// The name of the entity that made the repair.
        supplier: String,
        /// The name of the entity that was repaired.
        receiver: String,
    }

    /// The node has begun to track another simulator's entity.
    RemoteAppeared = "remote_appeared" {
        /// The entity's DIS id.
        id: String,
        /// The entity's force.
        force: String,
        /// The entity's DIS type.
        entity_type: String,
        /// The damage that the entity shows.
        damage: &'static str,
    }
    /// The node no longer tracks another simulator's entity.
    RemoteLeft = "remote_left" {
        /// The entity's DIS id.
        id: String,
        /// `deactivated` if its simulator said so, or `timed_out` if the entity fell silent.
        reason: &'static str,
    }
    /// Another simulator has sent a Fire PDU.
    RemoteFired = "remote_fired" {
        /// The shooter's marking, or else its id. It is null if no entity fired the shot.
        shooter: Option<String>,
        /// The target's name. It is null if the PDU names no target.
        target: Option<String>,
        /// The munition's name, or its DIS type if the node does not know the munition.
        munition: String,
        /// Where the shot starts, as `[x, y]`. It is null if that is unknown, or far from the arena.
        from: Option<[f64; 2]>,
        /// The metres to the target, or else the range that the PDU gives. It is null if neither is known.
        range: Option<f64>,
        /// The shooter's DIS id, or null where `shooter` is null.
        shooter_id: Option<String>,
        /// The target's DIS id, or null where `target` is null.
        target_id: Option<String>,
        /// The event id in the PDU.
        event_id: String,
    }
    /// Another simulator has sent a Detonation PDU.
    RemoteDetonated = "remote_detonated" {
        /// As in `remote_fired`.
        shooter: Option<String>,
        /// As in `remote_fired`.
        target: Option<String>,
        /// As in `remote_fired`.
        munition: String,
        /// Where the burst is, as `[x, y]`. It is null if that is unknown, or far from the arena.
        at: Option<[f64; 2]>,
        /// The PDU's detonation result, as the number of SISO-REF-010.
        result: u8,
        /// As in `remote_fired`.
        shooter_id: Option<String>,
        /// As in `remote_fired`.
        target_id: Option<String>,
        /// The event id in the PDU, which is usually that of the shot's `remote_fired` event.
        event_id: String,
    }
    /// Another simulator's entity shows other damage than before, and is not destroyed.
    RemoteDamaged = "remote_damaged" {
        /// The entity's DIS id.
        id: String,
        /// The damage that the entity shows now. It is `none` after a repair.
        damage: &'static str,
    }
    /// Another simulator's entity shows that it has been destroyed. DIS does not say by whom, so the node
    /// [infers the shooter](debrief.md#who-killed-whom).
    RemoteDestroyed = "remote_destroyed" {
        /// The shooter's name. It is null if no detonation explains the loss, or if no entity fired it.
        shooter: Option<String>,
        /// The marking of the entity that was destroyed, or else its id.
        target: String,
        /// As in `remote_fired`. It is null if no detonation explains the loss.
        munition: Option<String>,
        /// The shooter's DIS id, or null where `shooter` is null.
        shooter_id: Option<String>,
        /// The target's DIS id.
        target_id: String,
        /// The event id of the detonation, or null where `munition` is null.
        event_id: Option<String>,
    }
    /// An aircraft has touched down.
    Landed = "landed"
    /// An aircraft, or its wreck, has hit the ground.
    Crashed = "crashed"
    /// An aircraft hears an enemy's radar, or that radar has become more dangerous.
    RadarWarning = "radar_warning" {
        /// The name of the entity that has the radar.
        emitter: String,
        /// `search`, `track` or `guidance`.
        mode: &'static str,
        /// That entity's DIS id.
        emitter_id: String,
    }
    /// An aircraft has noticed a missile that is coming for it, and flees.
    MissileWarning = "missile_warning" {
        /// The missile's DIS id.
        missile_id: String,
    }
    /// An aircraft has put out a flare and a bundle of chaff.
    Dispensed = "dispensed"
    /// A decoy has drawn off an entity's missile.
    Decoyed = "decoyed" {
        /// The name of the entity that the missile was fired at.
        target: String,
        /// As in the missile's `fired`.
        event_id: String,
    }
    /// A ship has altered its course or its speed, to keep clear of another ship or of the shore.
    KeptClear = "kept_clear"

    /// An entity has become its unit's leader.
    TookCommand = "took_command" {
        /// The unit's name.
        unit: String,
    }
    /// The top commander, or a behaviour, reports to the operator.
    Report = "report" {
        /// The unit that reports. The field is absent if the entity commands no unit.
        #[optional]
        unit: Option<String>,
        /// The report.
        text: String,
    }

    /// A behaviour has called `say`.
    Said = "said" {
        /// What the behaviour said.
        text: String,
    }
    /// A behaviour that is being traced has taken a step.
    Trace = "trace" {
        /// What the behaviour did.
        text: String,
    }
    /// A behaviour has come to a breakpoint, and the node has paused.
    Break = "break" {
        /// The state, as `behavior.state`.
        state: Option<String>,
    }
    /// The behaviour files have been read again.
    Reloaded = "reloaded"
    /// A reload has changed a running behaviour so much that it had to start again.
    Restarted = "restarted" {
        /// What the reload changed.
        reason: String,
    }

    /// A command has changed the exercise at once, such as `place`, `damage`, `repair` or `resupply`.
    /// A scenario's commands at time 0 have no such event.
    Instructed = "instructed" {
        /// The command's text.
        command: String,
    }
    /// The `barrage` command has called for fire.
    Barrage = "barrage" {
        /// The middle of the barrage, in metres east of the arena's corner.
        x: f64,
        /// The same, in metres north.
        y: f64,
        /// The metres around that point in which the rounds land.
        radius: f64,
        /// The number of rounds.
        rounds: u16,
        /// The munition's name.
        munition: String,
    }
    /// The scenario has started again. The events of the entities that were removed and created come first.
    Reset = "reset" {
        /// The seed of the new run.
        seed: u64,
    }
    /// Exercise time has stopped.
    Paused = "paused"
    /// Exercise time runs again.
    Resumed = "resumed"
    /// The exercise has gone back to a checkpoint.
    Restored = "restored"
    /// The node cannot keep up with its clock, and publishes less.
    Overloaded = "overloaded" {
        /// The stage of [overload](operating.md#overload): 1 or 2.
        stage: u8,
    }
    /// The node keeps up again.
    Recovered = "recovered" {
        /// Always 0.
        stage: u8,
    }
    /// The node fell so far behind that it jumped ahead, while exercise time stood still.
    Skipped = "skipped" {
        /// The length of the jump.
        seconds: f64,
    }
}
