//! The tasks of C2SIM orders.

use std::collections::HashMap;
use std::time::{Duration, SystemTime};

use anyhow::ensure;
use cgf_terrain::Geodetic;

use super::objects::Objects;
use super::values::{date_time, duration, locations};
use crate::orbat::model::{Link, Orbat, Origin, Task, Verb};
use crate::orbat::xml::Element;

/// A behaviour file holds about twice as many behaviours, and as many flags as two for each.
const TASKS_MAX: usize = 500;
const LINKS_MAX: usize = 32;

/// The action codes that each mission stands in for.
const VERBS: [(Verb, &str); 11] = [
    (
        Verb::Move,
        "MOVE MoveToLocation ADVANC ASSMBL BYPASS CROSS DEPLOY EXFLTR INFILT REDEPL TRANS TRVRS",
    ),
    (
        Verb::Attack,
        "ATTACK ATTMN ATTSPT CAPTUR CLRLND CTRATK DEFEAT DESTRY DLBATK ENGAGE PENTRT SEIZE",
    ),
    (Verb::Defend, "DEFEND BLOCK DENY GUARD HLDDEF RETAIN SECURE"),
    (Verb::Occupy, "OCCUPY"),
    (Verb::Screen, "SCREEN COVER"),
    (Verb::Recon, "RECCE Observe OBSRV SCOUT SURVEL"),
    (Verb::Patrol, "PATROL"),
    (Verb::Withdraw, "WITHDR DISENG RETIRE WDRPRS"),
    (Verb::Ambush, "AMBUSH"),
    (Verb::Support, "SUPPRS SUPPRT"),
    (Verb::Hold, "HoldInPlace REST"),
];

/// Adds the tasks to `orbat`. Dates count from `start`, or else from the earliest task.
pub fn read(
    documents: &[(String, Element)],
    objects: &Objects,
    start: Option<SystemTime>,
    orbat: &mut Orbat,
) -> anyhow::Result<()> {
    let mut written: Vec<(Origin, &Element)> = Vec::new();
    for (file, root) in documents {
        for element in root
            .descendants()
            .filter(|it| it.at("TaskActionCode").is_some())
        {
            let uuid = element.handle("UUID");
            let is_replaced =
                |(_, old): &mut (_, &Element)| !uuid.is_empty() && old.handle("UUID") == uuid;
            let replaced = written.extract_if(.., is_replaced);
            orbat
                .left_out
                .extend(replaced.map(|(origin, _)| origin.remark("a later task has its UUID")));
            written.push((
                Origin::new(file, element.line, element.text("Name"), ""),
                element,
            ));
            ensure!(
                written.len() <= TASKS_MAX,
                "the orders have more than the limit of {TASKS_MAX} tasks"
            );
        }
    }
    orbat.has_orders = !written.is_empty();
    let start = start.or_else(|| written.iter().filter_map(|(_, it)| start_date(it)).min());
    let mut elements = Vec::new();
    for (origin, element) in written {
        match task(element, &origin, objects, start, orbat) {
            Ok(task) => {
                orbat.tasks.push(task);
                elements.push(element);
            }
            Err(reason) => orbat.left_out.push(origin.remark(reason)),
        }
    }
    let mut by_uuid: HashMap<_, _> = elements
        .iter()
        .map(|it| it.handle("UUID"))
        .zip(0..)
        .collect();
    by_uuid.remove("");
    for (task, element) in orbat.tasks.iter_mut().zip(elements) {
        let reasons = link(task, element, &by_uuid);
        orbat
            .notes
            .extend(reasons.iter().map(|reason| task.origin.remark(reason)));
    }
    Ok(())
}

fn start_date(element: &Element) -> Option<SystemTime> {
    date_time(element.at("StartTime")?.find_text("IsoDateTime"))
}

/// A task without its links.
fn task(
    element: &Element,
    origin: &Origin,
    objects: &Objects,
    start: Option<SystemTime>,
    orbat: &mut Orbat,
) -> Result<Task, String> {
    let code = element.text("TaskActionCode");
    let row = VERBS
        .iter()
        .find(|(_, codes)| codes.split(' ').any(|it| it.eq_ignore_ascii_case(code)));
    let (verb, _) = *row.ok_or(format!("no mission carries out `{code:.40}`"))?;
    let performer = objects.actors.get(&element.handle("PerformingEntity"));
    let performer = *performer.ok_or("its performer is not in the initialization")?;
    let mut points = points(element, verb, objects)?;
    if points.is_empty() {
        let holds_ground = matches!(verb, Verb::Defend | Verb::Occupy | Verb::Hold);
        let affected = objects.actors.get(&element.handle("AffectedEntity"));
        let place = affected
            .filter(|it| **it != performer)
            .and_then(|it| orbat.items[*it].place.clone()?.ok());
        points.extend(place);
        if points.is_empty() && !holds_ground {
            return Err("it has no location, no map graphic and no other entity to go to".into());
        }
    }
    for link in element
        .all("ActionTemporalRelationship")
        .chain(element.at("StartTime"))
    {
        duration(Some(link))?;
    }
    let by_date = start_date(element)
        .zip(start)
        .map(|(date, start)| date.duration_since(start).unwrap_or_default());
    let by_clock = duration(element.at("StartTime/SimulationTime"))?;
    let span = || {
        date_time(element.at("EndTime")?.find_text("IsoDateTime"))?
            .duration_since(start_date(element)?)
            .ok()
    };
    let duration = duration(element.at("Duration"))?
        .or_else(span)
        .filter(|it| !it.is_zero());
    let is_timed = matches!(
        verb,
        Verb::Defend | Verb::Screen | Verb::Recon | Verb::Ambush | Verb::Occupy | Verb::Hold
    );
    if duration.is_some() && !is_timed || duration.is_none() && element.at("EndTime").is_some() {
        orbat.notes.push(
            origin.remark("its duration or end time is not kept; it ends when its mission does"),
        );
    }
    Ok(Task {
        origin: origin.clone(),
        performer,
        verb,
        points,
        roe: match &*element
            .find_text("WeaponRuleOfEngagementCode")
            .to_lowercase()
        {
            "roefree" => Some("free"),
            "roetight" => Some("return"),
            "roehold" => Some("hold"),
            _ => None,
        },
        start: Some(by_clock.or(by_date).unwrap_or_default()),
        duration,
        links: Vec::new(),
    })
}

/// The points of a task's graphics, and its own locations. Those come first if they are nearer to
/// the start of the graphics than to their end.
fn points(element: &Element, verb: Verb, objects: &Objects) -> Result<Vec<Geodetic>, String> {
    let mut drawn = Vec::new();
    for id in element
        .all("MapGraphicID")
        .filter(|it| !it.own_text().is_empty())
    {
        let graphic = objects.graphics.get(&id.own_text().to_lowercase());
        match graphic.ok_or(format!(
            "its map graphic {:.40} is not in the files",
            id.own_text()
        ))? {
            (corners, true) if verb != Verb::Patrol => drawn.push(middle(corners)),
            (points, _) => drawn.extend(points),
        }
        if drawn.len() > 10_000 {
            return Err("its map graphics have over 10000 points".into());
        }
    }
    let own = locations(element)?;
    let apart = |a: &Geodetic, b: &Geodetic| {
        let (a, b) = (a.to_geocentric(), b.to_geocentric());
        (0..3).map(|axis| (a[axis] - b[axis]).powi(2)).sum::<f64>()
    };
    let mut points = match (own.last(), &drawn[..]) {
        (Some(place), [first, .., last]) if apart(place, first) < apart(place, last) => {
            [own, drawn].concat()
        }
        _ => [drawn, own].concat(),
    };
    points.dedup();
    Ok(points)
}

fn middle(corners: &[Geodetic]) -> Geodetic {
    let mean = |axis: usize| {
        corners
            .iter()
            .map(|it| it.to_geocentric()[axis])
            .sum::<f64>()
            / corners.len() as f64
    };
    let place = Geodetic::from_geocentric([0, 1, 2].map(mean));
    Geodetic::new(place.lat_deg, place.lon_deg, 0.0)
}

/// Gives a task the links of its relationships and its relative start. Returns what was not kept.
fn link(task: &mut Task, element: &Element, by_uuid: &HashMap<String, usize>) -> Vec<String> {
    let (mut wanted, mut reasons) = (Vec::new(), Vec::new());
    for relation in element.all("ActionTemporalRelationship").take(LINKS_MAX) {
        let other = relation.handle("TemporalAssociationWithAction");
        match &*relation
            .text("ActionTemporalAssociationCode")
            .to_uppercase()
        {
            "STREND" | "STRENE" => wanted.push((other, true, relation)),
            "STRSTR" | "STRSNE" | "SAEAST" | "SDUREA" | "SDUREB" => {
                wanted.push((other, false, relation))
            }
            code => reasons.push(format!(
                "its link `{code:.40}` is not kept, since only a task's start can wait"
            )),
        }
    }
    if element.all("ActionTemporalRelationship").count() > LINKS_MAX {
        reasons.push(format!("only its first {LINKS_MAX} links are kept"));
    }
    if let Some(relative) = element.at("StartTime/RelativeTime") {
        let is_end = !relative
            .text("TimeReferenceCode")
            .eq_ignore_ascii_case("IntervalStartTime");
        wanted.push((relative.handle("EventReference"), is_end, relative));
    }
    let mut is_adrift = false;
    for (other, is_end, element) in wanted {
        let delay = duration(Some(element))
            .unwrap_or_default()
            .unwrap_or(Duration::ZERO);
        match by_uuid.get(&other) {
            Some(&other) => task.links.push(Link {
                task: other,
                is_end,
                delay,
            }),
            None => {
                is_adrift = true;
                reasons.push(format!(
                    "it does not wait for {other:.40}, which is no task that was read"
                ));
            }
        }
    }
    if is_adrift && task.links.is_empty() && task.start == Some(Duration::ZERO) {
        task.start = None;
    }
    reasons
}
