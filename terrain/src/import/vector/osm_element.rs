//! A node, way or relation as OpenStreetMap's text formats give it.

use super::osm::Extract;
use super::tags::Tags;
use crate::geometry::Point;
use crate::import::Cause;

/// A node of a way: its id, its longitude and latitude, or both. Overpass can write the places into
/// the way itself, and leaves out those beyond the box of the query.
pub(super) type Corner = (Option<i64>, Option<Point>);

/// A way of a relation.
pub(super) struct Member {
    pub id: i64,
    pub is_inner: bool,
    /// Its nodes, if the relation has them in it.
    pub corners: Vec<Corner>,
}

#[derive(Default)]
pub(super) struct Element {
    pub id: i64,
    /// Its longitude and latitude, if it is a node.
    pub degrees: Option<Point>,
    pub tags: Vec<(String, String)>,
    /// Its nodes, if it is a way.
    pub corners: Vec<Corner>,
    /// Its ways, if it is a relation.
    pub members: Vec<Member>,
}

/// What a file says about itself, and what it lacks.
#[derive(Default)]
pub(super) struct Remarks {
    /// The server's last remark.
    pub remark: String,
    /// How many features came without their shapes.
    shapeless: usize,
}

impl Element {
    /// `kind` is `node`, `way` or `relation`.
    pub fn add_to(
        self,
        kind: &str,
        extract: &mut Extract,
        remarks: &mut Remarks,
    ) -> Result<(), Cause> {
        let tags: Vec<_> = self
            .tags
            .iter()
            .map(|(key, value)| (key.as_str(), value.as_str()))
            .collect();
        let tags = Tags(&tags);
        match (kind, self.degrees) {
            ("node", Some(degrees)) => extract.node(self.id, degrees, &tags),
            ("way", _) if !self.corners.is_empty() => {
                let nodes = node_ids(&self.corners, extract)?;
                extract.way(self.id, nodes, &tags)
            }
            ("relation", _) if !self.members.is_empty() => {
                for member in self.members.iter().filter(|it| !it.corners.is_empty()) {
                    let nodes = node_ids(&member.corners, extract)?;
                    extract.way(member.id, nodes, &Tags(&[]))?;
                }
                let ways = self.members.iter().map(|it| (it.id, it.is_inner));
                extract.relation(self.id, ways.collect(), &tags)
            }
            _ => {
                remarks.shapeless +=
                    usize::from(tags.point().or(tags.line()).or(tags.area()).is_some());
                Ok(())
            }
        }
    }
}

/// Adds the nodes that a way has in it, and gives the ids of all.
fn node_ids(corners: &[Corner], extract: &mut Extract) -> Result<Vec<i64>, Cause> {
    let id_of = |&(id, degrees): &Corner| {
        let id = id.or(degrees.map(id_of_place)).unwrap_or(i64::MIN);
        degrees.map_or(Ok(()), |degrees| extract.node(id, degrees, &Tags(&[])))?;
        Ok(id)
    };
    corners.iter().map(id_of).collect()
}

/// An id that nodes at one place share, far below the negative ids that editors hand out.
fn id_of_place(degrees: Point) -> i64 {
    let steps = |angle_deg: f64, half_deg: f64| {
        ((angle_deg + half_deg).clamp(0.0, 2.0 * half_deg) * 1e7).round() as i64
    };
    i64::MIN + 1 + (steps(degrees.y, 90.0) << 32 | steps(degrees.x, 180.0))
}

impl Remarks {
    pub fn tell(self, name: &str, warnings: &mut Vec<String>) {
        if !self.remark.trim().is_empty() {
            warnings.push(format!(
                "{name}: the server's answer may be cut short, as it remarks \"{:.200}\"; ask again for a smaller area, or with a longer timeout",
                self.remark.trim()
            ));
        }
        if self.shapeless > 0 {
            warnings.push(format!("{name}: {} features have no shape, and were skipped; end an Overpass query with `out geom;`", self.shapeless));
        }
    }
}
