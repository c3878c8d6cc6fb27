//! OpenStreetMap elements, and the shapes that they make.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::BufReader;

use osmpbf::{BlobDecode, BlobReader, Element, RelMemberType};
use rustc_hash::{FxHashMap, FxHashSet};

use super::road_tags::RoadTags;
use super::tags::{Class, Drawing, Shape, Tags};
use crate::coordinates::Arena;
use crate::geometry::Point;
use crate::import::elevation::wrap_deg;
use crate::import::{Cause, ImportOptions};

/// The most nodes, references and members that are kept, in the usual amount of memory.
const MAX_ELEMENTS: usize = 20_000_000;
/// How far beyond the arena nodes are kept, so that the outlines of woods and lakes stay closed.
const MARGIN_M: f64 = 30_000.0;
const DEGREE_M: f64 = 110_000.0;

struct Way {
    /// The ids of its nodes.
    nodes: Vec<i64>,
    /// What it is as a line.
    line: Option<Class>,
    /// What it is as an outline.
    area: Option<Class>,
    /// What it is as a road.
    road: Option<RoadTags>,
}

struct Multipolygon {
    /// The id of each of its ways, and whether that is an inner one.
    ways: Vec<(i64, bool)>,
    /// What its own tags make it.
    area: Option<Class>,
}

/// The elements that matter, by id.
#[derive(Default)]
pub(super) struct Extract {
    /// The middle of the ground that is wanted and the reach from it, in longitude and latitude.
    window: Option<(Point, Point)>,
    /// The longitude and latitude of each node, in units of 100 nanodegrees.
    nodes: FxHashMap<i64, [i32; 2]>,
    /// The nodes that are trees or gates.
    points: BTreeMap<i64, Class>,
    /// The ways.
    ways: BTreeMap<i64, Way>,
    /// The multipolygon relations.
    multipolygons: BTreeMap<i64, Multipolygon>,
    /// How many nodes, references and members have been kept.
    count: usize,
    /// How many may be.
    max_count: usize,
}

impl Extract {
    pub fn new(arena: Option<&Arena>, options: &ImportOptions) -> Self {
        let window = arena.map(|arena| {
            let (center, reach_deg) = (
                arena.center(),
                (Point::from(arena.size_m()).length() / 2.0 + MARGIN_M) / DEGREE_M,
            );
            let narrowing = libm::cos((center.lat_deg.abs() + reach_deg).min(89.99).to_radians());
            (
                Point::new(center.lon_deg, center.lat_deg),
                Point::new(reach_deg / narrowing, reach_deg),
            )
        });
        Self {
            window,
            max_count: options.scaled(MAX_ELEMENTS),
            ..Self::default()
        }
    }

    fn spend(&mut self, count: usize) -> Result<(), Cause> {
        self.count += count;
        if self.count > self.max_count {
            return Err(format!("it has over {} nodes and references; use a smaller extract or PBF with --bounds, or allow more --memory", self.max_count).into());
        }
        Ok(())
    }

    pub fn node(&mut self, id: i64, degrees: Point, tags: &Tags) -> Result<(), Cause> {
        if !(degrees.x.abs() <= 180.0 && degrees.y.abs() <= 90.0) {
            return Err(format!(
                "node {id} is at latitude {}, longitude {}, which is not on the earth",
                degrees.y, degrees.x
            )
            .into());
        }
        if let Some((center, reach)) = self.window
            && (wrap_deg(degrees.x - center.x).abs() > reach.x
                || (degrees.y - center.y).abs() > reach.y)
        {
            return Ok(());
        }
        self.nodes.insert(
            id,
            degrees
                .to_array()
                .map(|angle_deg| (angle_deg * 1e7).round() as i32),
        );
        self.points.extend(tags.point().map(|class| (id, class)));
        self.spend(1)
    }

    pub fn way(&mut self, id: i64, nodes: Vec<i64>, tags: &Tags) -> Result<(), Cause> {
        self.spend(nodes.len() + 4)?;
        let way = Way {
            nodes,
            line: tags.line(),
            area: tags.area(),
            road: tags.road(),
        };
        // A way can come twice: cut short by one extract, or once more without its tags.
        let worth = |way: &Way| {
            (
                way.line.or(way.area).is_some() || way.road.is_some(),
                way.nodes.len(),
            )
        };
        if self
            .ways
            .get(&id)
            .is_none_or(|known| worth(known) < worth(&way))
        {
            self.ways.insert(id, way);
        }
        Ok(())
    }

    pub fn relation(
        &mut self,
        id: i64,
        mut ways: Vec<(i64, bool)>,
        tags: &Tags,
    ) -> Result<(), Cause> {
        if tags.get("type") != "multipolygon" {
            return Ok(());
        }
        ways.sort_unstable();
        ways.dedup_by_key(|member| member.0);
        // Each member is copied, so a relation costs as much as its ways.
        self.spend(
            ways.iter()
                .map(|(id, _)| self.ways.get(id).map_or(1, |way| way.nodes.len()))
                .sum(),
        )?;
        self.multipolygons.insert(
            id,
            Multipolygon {
                ways,
                area: tags.area(),
            },
        );
        Ok(())
    }

    pub fn read_pbf(&mut self, file: &File) -> Result<(), Cause> {
        let broken = |error| format!("the PBF is cut, damaged or unsupported: {error}");
        let mut are_nodes_first = false;
        for blob in BlobReader::new(BufReader::new(file)) {
            match blob.map_err(broken)?.decode().map_err(broken)? {
                BlobDecode::OsmData(block) => {
                    block
                        .elements()
                        .try_for_each(|element| self.element(element, &mut are_nodes_first))?;
                }
                BlobDecode::OsmHeader(header)
                    if header
                        .required_features()
                        .iter()
                        .any(|feature| feature == "HistoricalInformation") =>
                {
                    return Err("it holds the map's whole history; take one moment with `osmium time-filter`".into());
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn element(&mut self, element: Element, are_nodes_first: &mut bool) -> Result<(), Cause> {
        *are_nodes_first |= matches!(element, Element::Node(_) | Element::DenseNode(_));
        match element {
            Element::Node(node) => self.node(
                node.id(),
                Point::new(node.lon(), node.lat()),
                &Tags(&Vec::from_iter(node.tags())),
            ),
            Element::DenseNode(node) => self.node(
                node.id(),
                Point::new(node.lon(), node.lat()),
                &Tags(&Vec::from_iter(node.tags())),
            ),
            Element::Way(way)
                if *are_nodes_first && !way.refs().any(|id| self.nodes.contains_key(&id)) =>
            {
                Ok(())
            }
            Element::Way(way) => self.way(
                way.id(),
                way.refs().collect(),
                &Tags(&Vec::from_iter(way.tags())),
            ),
            Element::Relation(relation) => {
                let ways = relation
                    .members()
                    .filter(|member| member.member_type == RelMemberType::Way);
                let ways = ways.map(|member| {
                    (
                        member.member_id,
                        member.role().is_ok_and(|role| role == "inner"),
                    )
                });
                self.relation(
                    relation.id(),
                    ways.collect(),
                    &Tags(&Vec::from_iter(relation.tags())),
                )
            }
        }
    }

    fn degrees(&self, node: &i64) -> Option<[f64; 2]> {
        self.nodes
            .get(node)
            .map(|place| place.map(|angle| f64::from(angle) / 1e7))
    }

    pub fn assemble(self, drawing: &mut Drawing, warnings: &mut Vec<String>) {
        let points = |nodes: &[i64]| {
            nodes
                .iter()
                .filter_map(|node| self.degrees(node))
                .collect::<Vec<_>>()
        };
        let is_cut = |way: &Way| !way.nodes.iter().all(|node| self.nodes.contains_key(node));
        for way in self.ways.values() {
            if let Some(road) = way.road {
                for run in way.nodes.split(|node| !self.nodes.contains_key(node)) {
                    drawing.add_road(road, points(run), run.to_vec());
                }
            }
        }
        // With bounds, the nodes that are far from them were dropped on purpose.
        let is_placeless =
            |way: &&Way| way.line.or(way.area).is_some() && points(&way.nodes).is_empty();
        let placeless = self.ways.values().filter(is_placeless).count();
        if placeless > 0 && (self.window.is_none() || self.nodes.is_empty()) {
            warnings.push(format!("{placeless} ways were skipped, since none of their nodes is in the map sources or near the bounds; end an Overpass query with `out geom;`"));
        }
        let shapes = &mut drawing.shapes;
        let (mut cut_areas, mut hollow) = (0, 0);
        let mut absorbed = FxHashSet::default();
        for relation in self.multipolygons.values() {
            let members: Vec<_> = relation
                .ways
                .iter()
                .filter_map(|&(id, is_inner)| Some((id, is_inner, self.ways.get(&id)?)))
                .collect();
            // Older multipolygons carry their tags on their outer ways.
            let mut outer = members
                .iter()
                .filter(|member| !member.1)
                .map(|member| member.2.area);
            let Some(class) = relation.area.or_else(|| {
                outer
                    .next()?
                    .filter(|&first| outer.all(|class| class == Some(first)))
            }) else {
                continue;
            };
            let is_same = |own: Class| {
                own == class
                    || matches!(
                        (own, class),
                        (Class::Building { .. }, Class::Building { .. })
                    )
            };
            let repeats = members.iter().filter(|(_, is_inner, way)| {
                way.area
                    .is_some_and(|own| own == class || (!is_inner && is_same(own)))
            });
            absorbed.extend(repeats.map(|member| member.0));
            // Without its outer ring, the holes of an area would be taken for the area.
            if members.iter().any(|member| !member.1) || relation.ways.iter().all(|member| member.1)
            {
                cut_areas += usize::from(
                    members.len() < relation.ways.len()
                        || members.iter().any(|member| is_cut(member.2)),
                );
                shapes.push(Shape {
                    class,
                    lines: members
                        .iter()
                        .map(|member| points(&member.2.nodes))
                        .collect(),
                });
            }
            hollow += usize::from(members.is_empty());
        }
        if hollow > 0 && self.window.is_none() {
            warnings.push(format!(
                "{hollow} areas were skipped, since none of their ways is in the map sources"
            ));
        }
        for (id, way) in &self.ways {
            if let Some(class) = way
                .area
                .filter(|_| way.nodes.first() == way.nodes.last() && !absorbed.contains(id))
            {
                let outline = points(&way.nodes);
                cut_areas += usize::from(!outline.is_empty() && is_cut(way));
                shapes.push(Shape {
                    class,
                    lines: vec![outline],
                });
            }
            // A line is never drawn across the place where it leaves the extract.
            let runs = || {
                way.nodes
                    .split(|node| !self.nodes.contains_key(node))
                    .map(points)
                    .collect()
            };
            shapes.extend(way.line.map(|class| Shape {
                class,
                lines: runs(),
            }));
        }
        shapes.extend(self.points.iter().map(|(&id, &class)| Shape {
            class,
            lines: vec![points(&[id])],
        }));
        if cut_areas > 0 {
            warnings.push(format!("areas that are cut by the edge of the map extract were closed with straight lines: {cut_areas}"));
        }
    }
}
