//! A side's frame. It has the parts of the instructor's, so that one page draws both.

use cgf_pdu::EntityId;
use glam::DVec2;
use serde_json::{Map, Value, json};

use super::knowledge::{Picture, UNIT};
use super::only;
use crate::catalog::Damage;
use crate::console::frames::{Ground, UnitPanel, areas, stage};
use crate::console::open_orders::Holder;
use crate::console::roll::{LISTED_MAX, Roll};
use crate::console::state::Console;
use crate::display::{
    Camera, DrawnFieldwork, Layer, Stage, Viewer, Viewport, clouds, fieldworks, missiles, survey,
};
use crate::exercise::Exercise;
use crate::kernel::{Refusal, to_json};
use crate::motion::Bounds;
use crate::world::{EntityView, FieldworkKind};

const SYMBOL: &str = "course name side local icon damage hull turret strength damaged echelon \
    riders height radar route";
const ROLL: [(&str, &str); 4] = [
    (
        "units",
        "name force parent mission entities strength damaged",
    ),
    ("local", "id name force type parent damage"),
    ("remote", "id name force type description damage"),
    ("totals", "force local entities strength damaged"),
];
/// The parts that a side gets empty, so that a page which has had the instructor's forgets them.
const EMPTY: [&str; 5] = ["barrages", "schedule", "patches", "breakpoints", "peers"];
/// Smoke is seen from this far, by the first so many entities that are near enough.
const SMOKE_M: f64 = 2_000.0;
const WATCHERS_MAX: usize = 8;

impl Console {
    pub(crate) fn side_frame(
        &self,
        exercise: &Exercise,
        side: &str,
        (viewer, port): (&mut Viewer, &Viewport),
    ) -> Result<Value, Refusal> {
        let (picture, world) = (Picture::of(exercise, side)?, &exercise.world);
        let mut frame = Map::new();
        frame.insert("link_time".into(), world.link_now().seconds().into());
        frame.insert("status".into(), picture.status(self));
        if viewer.needs_ground(exercise.display.restores) {
            let mut ground = only(
                &Ground::of(exercise),
                "name size sea sources credits obstacles",
            );
            ground["areas"] = json!([]);
            frame.insert("ground".into(), ground);
        }
        // The instructor's camera may be on the enemy.
        let camera = Camera::default().for_viewer(port.layers.as_deref());
        let selected = port.selected.as_deref().unwrap_or_default();
        let (own, selection) = (picture.own(selected), picture.describe(selected).ok());
        let unit = match own {
            Some(Holder::Unit(unit)) => Some(unit),
            _ => None,
        };
        let selection = selection.filter(|_| unit.is_none());
        let chosen = selection.as_ref().and_then(|it| it["id"].as_str());
        let stage = Stage {
            scope: picture.scope,
            contacts: picture.contacts(),
            ..stage(exercise, &camera)
        };
        let chosen: Option<EntityId> = chosen.and_then(|id| id.parse().ok());
        viewer.show_scene(survey(stage, port, chosen), &mut frame);
        let symbols = frame.get_mut("symbols").and_then(Value::as_object_mut);
        for symbol in symbols.into_iter().flat_map(Map::values_mut) {
            *symbol = only(symbol, SYMBOL);
        }

        let mut show = |part, value| viewer.show(part, value, &mut frame);
        let mut panel = to_json(&Camera::default().describe(world.terrain.arena()));
        panel["moves"] = 0.into();
        show("camera", panel);
        show("side", picture.side.to_string().into());
        show("speed", to_json(&self.report.speed));
        show("selection", to_json(&selection));
        show("orders", to_json(&own.map(|it| picture.orders(self, it))));
        let mut panel = only(
            &unit.map(|unit| UnitPanel::of(exercise, unit)),
            &format!("{UNIT} keys posts losses"),
        );
        picture.mask(&mut panel, &["plan"]);
        show("unit", panel);
        let (known, mut areas) = (picture.areas(), areas(exercise));
        areas.retain(|area| known.contains(&&*area.name));
        show("areas", only(&areas, "name corners"));
        show("fieldworks", picture.fieldworks());
        let mut clouds = clouds(world);
        clouds.retain(|[x, y, ..]| picture.sees_smoke(DVec2::new(*x, *y)));
        show("clouds", to_json(&clouds));
        let is_own = |id| world.roster.by_id(id).is_some_and(|it| picture.owns(it));
        let flying = world.sky.missiles.iter().zip(missiles(world));
        let flying = flying.filter(|(missile, _)| is_own(missile.shot.shooter));
        show("missiles", flying.map(|(_, it)| to_json(&it)).collect());
        let is_drawn = camera.shows(Layer::Shots) && port.origin.is_none();
        let shots = (exercise.display).shots(world, &port.bounds(), |it| is_drawn && is_own(it));
        show("shots", to_json(&shots));
        if let Some(part) = &port.find {
            show("roll", picture.roll(part, port));
        }
        EMPTY.into_iter().for_each(|part| show(part, json!([])));
        show("stack", Value::Null);
        show("aggregate", Value::Null);
        Ok(frame.into())
    }
}

impl Picture<'_> {
    /// `remote_entities` counts the contacts.
    pub(super) fn status(&self, console: &Console) -> Value {
        let mut status = only(&console.status(self.exercise), "time date paused");
        status["local_entities"] = self.entities().count().into();
        status["remote_entities"] = self.contacts().len().into();
        status
    }

    /// Those that the side knows of. It does not know who else does.
    fn fieldworks(&self) -> Value {
        let (side, mut works) = (self.force().to_string(), fieldworks(&self.exercise.world));
        // Nothing says whose another node's lane is.
        let is_ours = |work: &DrawnFieldwork| work.local || work.kind != FieldworkKind::Lane.name();
        works.retain(|work| work.known_to.contains(&&*side) && is_ours(work));
        for work in &mut works {
            work.known_to.retain(|other| *other == side);
            work.local = false;
        }
        only(&works, "name kind side local known_to corners")
    }

    fn sees_smoke(&self, at: DVec2) -> bool {
        let (world, mut near) = (&self.exercise.world, Vec::new());
        let reach_m = SMOKE_M.min(self.exercise.sensing.visibility_m.max(100.0));
        (world.bodies).near(&Bounds::around(at, at, reach_m), |it| near.push(it));
        near.retain(|it| self.owns(*it) && world.bodies[*it].damage != Damage::Destroyed);
        near.sort_unstable();
        let top = at.extend(world.terrain.z_m(at.into()) + 10.0);
        let eyes = near
            .iter()
            .map(|it| EntityView::local(world, *it).raised(1.0));
        let mut eyes = eyes
            .filter(|eye| eye.distance(top) <= reach_m)
            .take(WATCHERS_MAX);
        eyes.any(|eye| world.terrain.is_visible(eye.into(), top.into()))
    }

    /// The order of battle, with the contacts among the remote entities.
    fn roll(&self, part: &str, port: &Viewport) -> Value {
        let all = to_json(&Roll::of(self.exercise, self.scope, part, port));
        let mut roll: Value = (ROLL.iter())
            .map(|(list, fields)| (*list, only(&all[list], fields)))
            .collect();
        let (world, part) = (&self.exercise.world, part.trim().to_lowercase());
        let contacts = self.contacts().iter();
        let found = contacts.filter(|it| it.kind(world).to_lowercase().contains(&part));
        let mut found = found.map(|contact| {
            let kind = contact.kind(world);
            json!({
                "id": contact.id, "name": kind, "force": contact.force(), "type": "contact",
                "description": "contact", "damage": contact.damage(),
            })
        });
        if let Some(remote) = roll["remote"].as_array_mut() {
            remote.extend(found.by_ref().take(LISTED_MAX));
        }
        roll["more"] = (all["more"] == true || found.next().is_some()).into();
        roll["aggregates"] = json!([]);
        roll
    }
}
