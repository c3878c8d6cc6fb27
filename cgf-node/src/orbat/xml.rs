//! An XML file as a tree of elements. Attributes and namespaces are dropped, and no entity that the
//! file declares is ever expanded.

use anyhow::{Context, bail, ensure};
use cgf_text::printable;
use quick_xml::Reader;
use quick_xml::escape::resolve_xml_entity;
use quick_xml::events::Event;

const DEPTH_MAX: usize = 64;
const ELEMENTS_MAX: usize = 4_000_000;

#[derive(Default)]
pub struct Element {
    /// The element's name, without its namespace prefix.
    pub name: String,
    /// The line of the element's opening tag, from 1.
    pub line: usize,
    text: String,
    children: Vec<Element>,
}

impl Element {
    /// The root of a document. An error starts with `name` and the line.
    pub fn parse(name: &str, text: &str) -> anyhow::Result<Self> {
        let (mut reader, mut tree) = (Reader::from_str(text), Tree::default());
        reader.config_mut().expand_empty_elements = true;
        let (mut line, mut counted) = (1, 0);
        loop {
            let event = reader.read_event();
            let event = event.map_err(|error| anyhow::anyhow!(printable(&error.to_string())));
            let root = event.and_then(|event| tree.take(event, line));
            if let Some(root) = root.with_context(|| format!("{}:{line}", printable(name)))? {
                return Ok(root);
            }
            let reached = text.len().min(reader.buffer_position() as usize);
            line += text.as_bytes()[counted..reached]
                .iter()
                .filter(|it| **it == b'\n')
                .count();
            counted = reached;
        }
    }

    /// The children with this name, in any letter case.
    pub fn all<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a Self> {
        self.children.iter().filter(move |it| it.is(name))
    }

    pub fn children(&self) -> &[Self] {
        &self.children
    }

    /// This element and all that it holds, in the order of the file.
    pub fn descendants(&self) -> impl Iterator<Item = &Self> {
        let mut waiting = vec![self];
        std::iter::from_fn(move || {
            let element = waiting.pop()?;
            waiting.extend(element.children.iter().rev());
            Some(element)
        })
    }

    /// Whether the element has this name, in any letter case.
    pub fn is(&self, name: &str) -> bool {
        self.name.eq_ignore_ascii_case(name)
    }

    /// The first element of a name at any depth, which may be this one.
    pub fn find(&self, name: &str) -> Option<&Self> {
        self.descendants().find(|it| it.is(name))
    }

    /// The trimmed text of the first element of a name at any depth, or nothing.
    pub fn find_text(&self, name: &str) -> &str {
        self.find(name).map_or("", Self::own_text)
    }

    pub fn own_text(&self) -> &str {
        self.text.trim()
    }

    /// The text at a path in lower case, as handles and UUIDs are compared.
    pub fn handle(&self, path: &str) -> String {
        self.text(path).to_lowercase()
    }

    /// The first element at the end of a path such as `Disposition/Location`.
    pub fn at(&self, path: &str) -> Option<&Self> {
        path.split('/').try_fold(self, |element, name| {
            element.children.iter().find(|it| it.is(name))
        })
    }

    /// The trimmed text of the element at a path. It is empty if there is no such element.
    pub fn text(&self, path: &str) -> &str {
        self.at(path).map_or("", Self::own_text)
    }
}

/// A number, with a decimal point or a decimal comma.
pub fn number(text: &str) -> Option<f64> {
    text.replace(',', ".")
        .parse()
        .ok()
        .filter(|it: &f64| it.abs() < 1e8)
}

#[derive(Default)]
struct Tree {
    /// The elements that have not been closed, the root first.
    open: Vec<Element>,
    elements: usize,
}

impl Tree {
    /// Adds an event to the tree, and returns the root element once that is closed.
    fn take(&mut self, event: Event, line: usize) -> anyhow::Result<Option<Element>> {
        match event {
            Event::Start(tag) => {
                self.elements += 1;
                ensure!(
                    self.open.len() < DEPTH_MAX && self.elements <= ELEMENTS_MAX,
                    "the file passes the limit of {ELEMENTS_MAX} elements, nested {DEPTH_MAX} deep"
                );
                let name = tag.local_name().as_ref().to_owned();
                self.open.push(Element {
                    name,
                    line,
                    ..Element::default()
                });
            }
            Event::End(_) => match (self.open.pop(), self.open.last_mut()) {
                (Some(mut closed), Some(parent)) => {
                    closed.children.shrink_to_fit();
                    parent.children.push(closed);
                }
                (root, _) => return Ok(root),
            },
            Event::Text(text) => self.add(&text)?,
            Event::CData(text) => self.add(&text)?,
            Event::GeneralRef(name) => {
                match (name.resolve_char_ref()?, resolve_xml_entity(&name)) {
                    (Some(character), _) => self.add(&character.to_string())?,
                    (None, Some(text)) => self.add(text)?,
                    (None, None) => bail!(
                        "the entity &{}; is not expanded; write its text in its place",
                        printable(&name)
                    ),
                }
            }
            Event::Eof => bail!("the XML ends before its root element does"),
            _ => {}
        }
        Ok(None)
    }

    fn add(&mut self, text: &str) -> anyhow::Result<()> {
        match self.open.last_mut() {
            Some(element) if element.children.is_empty() => element.text.push_str(text),
            Some(_) => {}
            None => ensure!(
                text.trim().is_empty(),
                "this is not XML, in UTF-8 or in UTF-16 with a byte-order mark"
            ),
        }
        Ok(())
    }
}
