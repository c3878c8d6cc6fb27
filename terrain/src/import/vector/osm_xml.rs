//! OpenStreetMap XML, as the website, Overpass and JOSM write it.

use std::fs::File;
use std::io::{BufReader, Read};
use std::str::FromStr;

use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use super::osm::Extract;
use super::tags::Tags;
use crate::geometry::Point;
use crate::import::Cause;

/// The most bytes in one tag or run of text.
const MAX_EVENT_BYTES: u64 = 1 << 20;
/// The most tags, references and members of one element.
const MAX_CHILDREN: usize = 200_000;
const MAX_DEPTH: usize = 16;

/// The node, way or relation that is being read.
#[derive(Default)]
struct Element {
    /// Its id, unless it is deleted or is something else.
    id: Option<i64>,
    /// Its longitude and latitude, if it is a node.
    degrees: Point,
    /// Its tags.
    tags: Vec<[String; 2]>,
    /// Its nodes, if it is a way.
    nodes: Vec<i64>,
    /// Its ways and whether they are inner ones, if it is a relation.
    ways: Vec<(i64, bool)>,
}

pub(super) fn read(file: &File, extract: &mut Extract) -> Result<(), Cause> {
    let mut reader = Reader::from_reader(BufReader::new(file).take(0));
    let (mut buffer, mut element, mut depth, mut line) = (Vec::new(), Element::default(), 0, 1);
    loop {
        buffer.clear();
        reader.get_mut().set_limit(MAX_EVENT_BYTES);
        let mut step = || -> Result<bool, Cause> {
            let event = reader
                .read_event_into(&mut buffer)
                .map_err(|error| format!("the XML is cut or damaged: {error}"))?;
            if let Event::Start(tag) | Event::Empty(tag) = &event {
                depth += 1;
                element.open(tag, depth, extract)?;
            }
            let name = match &event {
                Event::Empty(tag) => tag.name(),
                Event::End(tag) => tag.name(),
                Event::Eof => return Err("the XML is cut short: it ends before </osm>".into()),
                _ => return Ok(false),
            };
            if depth == 2 {
                std::mem::take(&mut element).close(name.as_ref(), extract)?;
            }
            depth = depth.saturating_sub(1);
            Ok(depth == 0)
        };
        let outcome = step();
        if reader.get_ref().limit() == 0 {
            return Err(format!("line {line}: a tag or a text is longer than 1 MiB").into());
        }
        if outcome.map_err(|cause| format!("line {line}: {cause}"))? {
            return Ok(());
        }
        line += buffer.iter().filter(|&&byte| byte == b'\n').count();
    }
}

impl Element {
    fn open(&mut self, tag: &BytesStart, depth: usize, extract: &mut Extract) -> Result<(), Cause> {
        if depth > MAX_DEPTH || self.tags.len() + self.nodes.len() + self.ways.len() > MAX_CHILDREN
        {
            return Err(format!(
                "an element is nested over {MAX_DEPTH} deep or has over {MAX_CHILDREN} children"
            )
            .into());
        }
        let degrees = || Ok::<_, Cause>(Point::new(number(tag, "lon")?, number(tag, "lat")?));
        match (depth, tag.name().as_ref()) {
            (1, "osm") => {}
            (1, other) => {
                return Err(
                    format!("the document is <{}>, not <osm>", other.escape_debug()).into(),
                );
            }
            (2, name @ ("node" | "way" | "relation"))
                if text(tag, "action")? != "delete" && text(tag, "visible")? != "false" =>
            {
                self.id = Some(number(tag, "id")?);
                self.degrees = if name == "node" {
                    degrees()?
                } else {
                    Point::ZERO
                };
            }
            (3, "tag") => self.tags.push([text(tag, "k")?, text(tag, "v")?]),
            (3, "nd") => {
                let id = number(tag, "ref")?;
                self.nodes.push(id);
                // Overpass can put each node's place in the way itself.
                if !text(tag, "lat")?.is_empty() {
                    extract.node(id, degrees()?, &Tags(&[]))?;
                }
            }
            (3, "member") if text(tag, "type")? == "way" => self
                .ways
                .push((number(tag, "ref")?, text(tag, "role")? == "inner")),
            _ => {}
        }
        Ok(())
    }

    fn close(self, name: &str, extract: &mut Extract) -> Result<(), Cause> {
        let tags: Vec<_> = self
            .tags
            .iter()
            .map(|[key, value]| (key.as_str(), value.as_str()))
            .collect();
        match (self.id, name) {
            (Some(id), "node") => extract.node(id, self.degrees, &Tags(&tags)),
            (Some(id), "way") => extract.way(id, self.nodes, &Tags(&tags)),
            (Some(id), _) => extract.relation(id, self.ways, &Tags(&tags)),
            (None, _) => Ok(()),
        }
    }
}

/// An attribute's value; empty if it is absent.
fn text(tag: &BytesStart, name: &str) -> Result<String, Cause> {
    let Some(attribute) = tag.try_get_attribute(name)? else {
        return Ok(String::new());
    };
    Ok(attribute
        .normalized_value(XmlVersion::Implicit1_0)?
        .into_owned())
}

fn number<T: FromStr>(tag: &BytesStart, name: &str) -> Result<T, Cause> {
    let value = text(tag, name)?;
    value.trim().parse().map_err(|_| {
        format!(
            "`{name}` must be a number, not {:?}",
            value.chars().take(40).collect::<String>()
        )
        .into()
    })
}
