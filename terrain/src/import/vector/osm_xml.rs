//! OpenStreetMap XML, as the website, Overpass and JOSM write it.

use std::fs::File;
use std::io::{BufReader, Read};
use std::str::FromStr;

use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use super::osm::Extract;
use super::osm_element::{Corner, Element, Member, Remarks};
use crate::geometry::Point;
use crate::import::Cause;

/// The most bytes in one tag or run of text.
const MAX_EVENT_BYTES: u64 = 1 << 20;
/// The most tags, references and members of one element.
const MAX_CHILDREN: usize = 200_000;
const MAX_DEPTH: usize = 16;

/// What has been read of a child of the root.
#[derive(Default)]
struct Open {
    /// The node, way or relation, unless it is deleted or is something else.
    element: Option<Element>,
    /// How many elements it holds.
    children: usize,
    /// Its text, if it is a remark.
    remark: Option<String>,
}

pub(super) fn read(file: &File, extract: &mut Extract) -> Result<Remarks, Cause> {
    let mut remarks = Remarks::default();
    let mut reader = Reader::from_reader(BufReader::new(file).take(0));
    let (mut buffer, mut open, mut depth, mut line) = (Vec::new(), Open::default(), 0, 1);
    loop {
        buffer.clear();
        reader.get_mut().set_limit(MAX_EVENT_BYTES);
        let mut step = || -> Result<bool, Cause> {
            let event = reader
                .read_event_into(&mut buffer)
                .map_err(|error| format!("the XML is cut or damaged: {error}"))?;
            if let Event::Start(tag) | Event::Empty(tag) = &event {
                depth += 1;
                open.take(tag, depth)?;
            }
            let name = match &event {
                Event::Empty(tag) => tag.name(),
                Event::End(tag) => tag.name(),
                Event::Eof => return Err("the XML is cut short: it ends before </osm>".into()),
                Event::Text(text) => {
                    open.remark
                        .iter_mut()
                        .filter(|it| it.len() < 1000)
                        .for_each(|it| it.push_str(text));
                    return Ok(false);
                }
                _ => return Ok(false),
            };
            if depth == 2 {
                let Open {
                    element, remark, ..
                } = std::mem::take(&mut open);
                element.map_or(Ok(()), |it| it.add_to(name.as_ref(), extract, &mut remarks))?;
                remark
                    .into_iter()
                    .for_each(|remark| remarks.remark = remark);
            }
            depth = depth.saturating_sub(1);
            Ok(depth == 0)
        };
        let outcome = step();
        if reader.get_ref().limit() == 0 {
            return Err(format!("line {line}: a tag or a text is longer than 1 MiB").into());
        }
        if outcome.map_err(|cause| format!("line {line}: {cause}"))? {
            return Ok(remarks);
        }
        line += buffer.iter().filter(|&&byte| byte == b'\n').count();
    }
}

impl Open {
    /// Takes in an opening tag. The root's depth is 1.
    fn take(&mut self, tag: &BytesStart, depth: usize) -> Result<(), Cause> {
        self.children += usize::from(depth > 2);
        if depth > MAX_DEPTH || self.children > MAX_CHILDREN {
            return Err(format!(
                "an element is nested over {MAX_DEPTH} deep or has over {MAX_CHILDREN} children"
            )
            .into());
        }
        match (depth, tag.name().as_ref(), &mut self.element) {
            (1, "osm", _) => {}
            (1, other, _) => {
                return Err(
                    format!("the document is <{}>, not <osm>", other.escape_debug()).into(),
                );
            }
            (2, "remark" | "error", _) => self.remark = Some(String::new()),
            (2, "node" | "way" | "relation", _)
                if text(tag, "action")? != "delete" && text(tag, "visible")? != "false" =>
            {
                let (id, degrees) = (number(tag, "id")?, degrees(tag)?);
                self.element = Some(Element {
                    id,
                    degrees,
                    ..Element::default()
                });
            }
            (3, "tag", Some(element)) => element.tags.push((text(tag, "k")?, text(tag, "v")?)),
            (3, "nd", Some(element)) => element.corners.push(corner(tag)?),
            (3, "member", Some(element)) if text(tag, "type")? == "way" => {
                element.members.push(Member {
                    id: number(tag, "ref")?,
                    is_inner: text(tag, "role")? == "inner",
                    corners: Vec::new(),
                });
            }
            (4, "nd", Some(element)) => {
                if let Some(member) = element.members.last_mut() {
                    member.corners.push(corner(tag)?);
                }
            }
            _ => {}
        }
        Ok(())
    }
}

fn corner(tag: &BytesStart) -> Result<Corner, Cause> {
    let has_id = tag.try_get_attribute("ref")?.is_some();
    Ok((
        has_id.then(|| number(tag, "ref")).transpose()?,
        degrees(tag)?,
    ))
}

/// The longitude and latitude in a tag, if it has them.
fn degrees(tag: &BytesStart) -> Result<Option<Point>, Cause> {
    if tag.try_get_attribute("lat")?.is_none() {
        return Ok(None);
    }
    Ok(Some(Point::new(number(tag, "lon")?, number(tag, "lat")?)))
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
