//! Fieldworks as DIS objects. A minefield is an areal object. An obstacle is a tank ditch along its
//! outline, and a lane is a breach, which are both linear objects.

use cgf_pdu::{ArealObject, Body, BodyAxes, EntityId, LinearObject, LinearSegment, ObjectHead};
use glam::{DVec2, DVec3};
use serde::{Deserialize, Serialize};

use super::{Engineering, MINES_PER_HECTARE};
use crate::link::Outbox;
use crate::messages::Duty;
use crate::world::{
    CORNERS_MAX, FIELDWORKS_MAX, Fieldwork, FieldworkKind, LANE_WIDTH_M, Polygon, World,
};

/// The object types of SISO-REF-010, without their subcategories.
const MINEFIELD: [u8; 3] = [0, 1, 1];
const TANK_DITCH: [u8; 3] = [1, 1, 1];
const WIRE: [u8; 3] = [1, 1, 2];
const BREACH: [u8; 3] = [1, 7, 1];
/// The width of a ditch that we publish, and the least width of one that we obey.
const DITCH_M: f64 = 2.0;
/// The bits of a general appearance that say that an object is complete.
const COMPLETE: u16 = 100;

/// All that one of another simulator's objects now is. It is nothing if the object is gone.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct News {
    id: EntityId,
    pub(super) works: Vec<Fieldwork>,
}

impl News {
    /// Puts it into the list, and says whether that has changed. A side that knew of the object still does.
    pub(super) fn apply(mut self, list: &mut Vec<Fieldwork>) -> bool {
        let is_it = |work: &Fieldwork| !work.is_ours && work.id == self.id;
        if let Some(old) = list.iter().find(|work| is_it(work)) {
            self.works
                .iter_mut()
                .for_each(|work| work.known = old.known);
        }
        if list.iter().filter(|work| is_it(work)).eq(&self.works) {
            return false;
        }
        let count = list.len();
        list.retain(|work| !is_it(work));
        self.works.truncate(FIELDWORKS_MAX - list.len());
        let has_changed = list.len() < count || !self.works.is_empty();
        list.append(&mut self.works);
        has_changed
    }
}

/// A geocentric point in plan, to a decimetre, so that a heartbeat is no change.
fn in_plan(world: &World, point_m: [f64; 3]) -> Option<DVec2> {
    let is_finite = point_m.iter().all(|m| m.is_finite());
    let ([x, y, _], _) = world
        .terrain
        .arena()
        .from_geocentric(point_m)
        .filter(|_| is_finite)?;
    Some((DVec2::new(x, y) * 10.0).round() / 10.0)
}

fn foreign(head: &ObjectHead, kind: FieldworkKind, outline: Vec<DVec2>) -> Fieldwork {
    let is_known = |side| kind == FieldworkKind::Lane || side == usize::from(head.force.side().0);
    Fieldwork {
        id: head.id,
        is_ours: false,
        name: head.id.to_string(),
        kind,
        outline,
        force: head.force,
        known: std::array::from_fn(is_known),
        mines_per_hectare: MINES_PER_HECTARE,
    }
}

impl Engineering {
    /// Takes note of another simulator's areal object, if it is a minefield.
    pub(crate) fn notice_area(&mut self, world: &mut World, object: &ArealObject) {
        let outline: Option<Vec<_>> = object
            .corners_m()
            .take(CORNERS_MAX + 1)
            .map(|at| in_plan(world, at))
            .collect();
        let is_there =
            object.head.object_type.starts_with(&MINEFIELD) && !ObjectHead::is_gone(object.general);
        let field = outline
            .filter(|it| is_there && it.len() >= 3)
            .map(|outline| {
                let (mines, hectares) = (
                    object.specific >> 16,
                    Polygon::new(&outline).area_m2() / 10_000.0,
                );
                let mut field = foreign(&object.head, FieldworkKind::Minefield, outline);
                if (1..0xFFFF).contains(&mines) {
                    field.mines_per_hectare = (f64::from(mines) / hectares).min(10_000.0);
                }
                field
            });
        self.note(world, object.head.id, Vec::from_iter(field));
    }

    /// Takes note of another simulator's linear object, if it is a ditch, wire or a breach.
    pub(crate) fn notice_line(&mut self, world: &mut World, object: &LinearObject) {
        let kind = match object.head.object_type.first_chunk() {
            Some(&TANK_DITCH | &WIRE) => FieldworkKind::Obstacle,
            Some(&BREACH) => FieldworkKind::Lane,
            _ => return,
        };
        let work = |segment: LinearSegment| {
            let along = DVec3::from(BodyAxes::from_angles(segment.angles_rad).forward);
            let end_m = DVec3::from(segment.start_m) + along * f64::from(segment.length_m);
            let (from, to) = (
                in_plan(world, segment.start_m)?,
                in_plan(world, end_m.into())?,
            );
            let outline = match kind {
                FieldworkKind::Lane => vec![from, to],
                _ => Polygon::strip(from, to, f64::from(segment.width_m).max(DITCH_M)).corners,
            };
            (from != to && !ObjectHead::is_gone(segment.general))
                .then(|| foreign(&object.head, kind, outline))
        };
        let works = object.segments().filter_map(work).collect();
        self.note(world, object.head.id, works);
    }

    fn note(&mut self, world: &mut World, id: EntityId, mut works: Vec<Fieldwork>) {
        works.retain(Fieldwork::is_valid);
        self.news.retain(|news| news.id != id);
        if !world.roster.claims(id) && self.news.len() < FIELDWORKS_MAX {
            self.news.push(News { id, works });
            world.keep_ticking(Duty::Engineering, &mut self.is_ticking);
        }
    }
}

/// Tells other simulators that all our objects are gone.
pub(crate) fn withdraw_fieldworks(world: &World, outbox: &mut Outbox) {
    for work in world.fieldworks.list.iter().filter(|work| work.is_ours) {
        publish(world, outbox, work, true);
    }
}

pub(super) fn publish(world: &World, outbox: &mut Outbox, work: &Fieldwork, is_gone: bool) {
    let general = COMPLETE | if is_gone { ObjectHead::REMOVED } else { 0 };
    let head = |[domain, kind, category]: [u8; 3]| ObjectHead {
        id: work.id,
        update: 1 + u16::from(is_gone),
        force: work.force,
        object_type: [domain, kind, category, 0],
        ..ObjectHead::default()
    };
    let polygon = Polygon::new(&work.outline);
    let (object_type, width_m, sides) = match work.kind {
        FieldworkKind::Lane => (
            BREACH,
            LANE_WIDTH_M,
            vec![[work.outline[0], work.outline[1]]],
        ),
        FieldworkKind::Obstacle => (TANK_DITCH, DITCH_M, polygon.sides().collect()),
        FieldworkKind::Minefield => {
            let corners = polygon
                .corners
                .iter()
                .map(|at| world.geocentric_m(*at).into());
            let mines = polygon.area_m2() / 10_000.0 * work.mines_per_hectare;
            let object = ArealObject {
                head: head(MINEFIELD),
                changes: 0,
                specific: u32::from(mines.round() as u16) << 16,
                general,
                records: &corners.map(ArealObject::corner).collect::<Vec<_>>(),
            };
            return outbox.send_environment(world, &Body::ArealObject(object));
        }
    };
    let segments = sides.into_iter().map(|ends| {
        let [from_m, to_m] = ends.map(|at| world.geocentric_m(at));
        let forward = (to_m - from_m).normalize_or(DVec3::X);
        let right = forward.cross(from_m).normalize_or(DVec3::Y);
        let axes = BodyAxes {
            forward: forward.into(),
            right: right.into(),
            down: forward.cross(right).into(),
        };
        LinearSegment {
            general,
            start_m: from_m.into(),
            angles_rad: axes.angles(),
            length_m: from_m.distance(to_m) as f32,
            width_m: width_m as f32,
        }
    });
    let mut storage = Vec::new();
    let object = LinearObject::build(head(object_type), segments, outbox.version(), &mut storage);
    outbox.send_environment(world, &Body::LinearObject(object));
}
