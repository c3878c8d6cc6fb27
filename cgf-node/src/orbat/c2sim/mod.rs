//! C2SIM (SISO-STD-019): an initialization, and orders for its units. Elements are matched by their
//! local names, so any version of the namespace is read.

mod objects;
mod orders;
mod values;

use anyhow::{Context, ensure};
use cgf_text::printable;

use super::model::{Item, Orbat, chain, inherit};
use super::sides::{Side, forces};
use super::xml::Element;
use objects::Objects;

/// Reads documents with their files' names: first the initialization, then the orders. `friendly`
/// names our side.
pub fn read(documents: &[(String, Element)], friendly: Option<&str>) -> anyhow::Result<Orbat> {
    let has = |root: &Element, bodies: &[&str]| bodies.iter().any(|body| root.find(body).is_some());
    for (index, (file, root)) in documents.iter().enumerate() {
        let (bodies, kind): (&[_], _) = match index {
            0 => (
                &["C2SIMInitializationBody", "ObjectInitializationBody"],
                "initialization, which comes first",
            ),
            _ => (&["OrderBody", "ObjectInitializationBody"], "order"),
        };
        ensure!(
            has(root, bodies),
            "{}: it has no <{}>, so it is no C2SIM {kind}{}",
            printable(file),
            bodies[0],
            if root.is("MilitaryScenario") {
                "; use import-msdl for MSDL"
            } else {
                ""
            }
        );
    }
    let (_, initialization) = documents.first().context("there is no initialization")?;
    let sides = initialization.descendants().filter(|it| it.is("ForceSide"));
    let forces = forces(&sides.map(side).collect::<Vec<_>>(), friendly)?;

    let mut orbat = Orbat::default();
    let objects = Objects::read(documents, &forces, &mut orbat);
    inherit(&mut orbat.items);
    let setting = initialization.find("ScenarioSetting");
    let start = setting.and_then(|it| values::date_time(it.find_text("IsoDateTime")));
    orbat.start_time = start.map(|it| humantime::format_rfc3339_seconds(it).to_string());
    orders::read(documents, &objects, start, &mut orbat)?;
    // In an exercise that orders drive, no unit starts a fight without one.
    orbat.idle_roe = (!orbat.tasks.is_empty()).then_some("return");
    detach_headquarters(&mut orbat);
    Ok(orbat)
}

fn side(element: &Element) -> Side<'_> {
    let relation = |it| {
        (
            Element::handle(it, "OtherSide"),
            Element::text(it, "HostilityStatusCode"),
        )
    };
    Side {
        handle: element.handle("UUID"),
        name: element.text("Name"),
        liege: String::new(),
        relations: element.all("ForceSideRelation").map(relation).collect(),
    }
}

/// A mission for a unit overrides those of its subunits. So where both have tasks, the superior's
/// are for its headquarters alone, which becomes a subunit beside the others.
fn detach_headquarters(orbat: &mut Orbat) {
    let items = &orbat.items;
    let is_above = |upper: usize, lower: usize| {
        items[lower].is_unit && chain(items, lower).skip(1).any(|it| it == upper)
    };
    let mut superiors: Vec<_> = orbat.tasks.iter().map(|task| task.performer).collect();
    superiors.retain(|upper| {
        orbat
            .tasks
            .iter()
            .any(|task| is_above(*upper, task.performer))
    });
    superiors.sort_unstable();
    superiors.dedup();
    for index in superiors {
        let (headquarters, whole) = (orbat.items[index].clone(), Some(orbat.items.len()));
        for item in &mut orbat.items {
            if item.superior == Some(index) && !item.is_member_of(&headquarters) {
                item.superior = whole;
            }
        }
        let mut command = headquarters.clone();
        command.origin.name += "_command";
        let reason = format!(
            "its subunits have tasks too, so its own move only its headquarters; the whole unit is {}",
            command.origin.name
        );
        orbat.notes.push(headquarters.origin.remark(reason));
        orbat.items.push(command);
        orbat.items[index] = Item {
            superior: whole,
            is_single: true,
            echelon: "headquarters".into(),
            ..headquarters
        };
    }
}
