//! OpenStreetMap JSON, as Overpass and the website's API write it.

use std::collections::BTreeMap;
use std::fs::File;

use serde::Deserialize;

use super::osm::Extract;
use super::osm_element::{Corner, Element, Member, Remarks};
use super::streaming::{self, Part};
use crate::geometry::Point;
use crate::import::Cause;

/// An element, or a member of a relation.
#[derive(Deserialize)]
struct Entry {
    #[serde(rename = "type")]
    kind: String,
    #[serde(alias = "ref")]
    id: i64,
    lat: Option<f64>,
    lon: Option<f64>,
    visible: Option<bool>,
    #[serde(default)]
    role: String,
    #[serde(default)]
    tags: BTreeMap<String, String>,
    #[serde(default)]
    nodes: Vec<i64>,
    #[serde(default)]
    geometry: Vec<Option<Place>>,
    #[serde(default)]
    members: Vec<Entry>,
}

#[derive(Deserialize)]
struct Place {
    lat: f64,
    lon: f64,
}

pub(super) fn read(file: &File, extract: &mut Extract) -> Result<Remarks, Cause> {
    let mut remarks = Remarks::default();
    streaming::read(file, "elements", &mut |part: Part<Entry>| match part {
        Part::Item(entry) if entry.visible == Some(false) => Ok(()),
        Part::Item(entry) => entry.element().add_to(&entry.kind, extract, &mut remarks),
        Part::End(rest) => {
            let remark = rest.members.get("remark").and_then(|it| it.as_str());
            remarks.remark = remark.unwrap_or_default().into();
            Ok(())
        }
    })?;
    Ok(remarks)
}

impl Entry {
    fn element(&self) -> Element {
        let ways = self.members.iter().filter(|member| member.kind == "way");
        let member = |way: &Self| Member {
            id: way.id,
            is_inner: way.role == "inner",
            corners: way.corners(),
        };
        Element {
            id: self.id,
            degrees: self.lon.zip(self.lat).map(Point::from),
            tags: self.tags.clone().into_iter().collect(),
            corners: self.corners(),
            members: ways.map(member).collect(),
        }
    }

    fn corners(&self) -> Vec<Corner> {
        let corner = |index: usize| {
            let place = self.geometry.get(index).and_then(Option::as_ref);
            (
                self.nodes.get(index).copied(),
                place.map(|it| Point::new(it.lon, it.lat)),
            )
        };
        (0..self.nodes.len().max(self.geometry.len()))
            .map(corner)
            .collect()
    }
}
