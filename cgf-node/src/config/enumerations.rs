//! The names of entity types, from the SISO-REF-010 XML file that `network.enumerations` names.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::{Context, anyhow, ensure};
use cgf_sim::internal::TypeNames;
use cgf_text::{Document, encoding, printable};
use cgf_wire::network::NetworkSettings;
use quick_xml::Reader;
use quick_xml::escape::unescape;
use quick_xml::events::{BytesStart, Event};

const NAMES_MAX: usize = 500_000;
const DEPTH_MAX: usize = 64;
/// The `uid`s of the file's tables of countries and of entity types.
const COUNTRIES: &str = "29";
const ENTITY_TYPES: &str = "30";
/// The elements below an `entity`, each with the count of the numbers before its own.
const LEVELS: [(&str, usize); 4] = [
    ("category", 3),
    ("subcategory", 4),
    ("specific", 5),
    ("extra", 6),
];

/// The names in the file that the settings give. Without a file, only the built-in names count.
pub fn type_names(network: &NetworkSettings) -> anyhow::Result<TypeNames> {
    let names = network.enumerations.as_deref().map(read).transpose();
    Ok(names.context("network.enumerations")?.unwrap_or_default())
}

fn read(path: &Path) -> anyhow::Result<TypeNames> {
    let (name, mut bytes) = (printable(&path.display().to_string()), Vec::new());
    File::open(path)
        .and_then(|file| {
            file.take(Document::BYTES_MAX as u64 + 1)
                .read_to_end(&mut bytes)
        })
        .with_context(|| format!("cannot read {name}"))?;
    ensure!(
        bytes.len() <= Document::BYTES_MAX,
        "{name} is larger than 64 MiB"
    );
    let text =
        encoding::decode(&bytes).map_err(|_| anyhow!("{name} is not text in UTF-8 or UTF-16"))?;

    let (mut reader, mut walk) = (Reader::from_str(&text), Walk::default());
    reader.config_mut().expand_empty_elements = true;
    if let Err(error) = walk.through(&mut reader) {
        let before = text.bytes().take(reader.buffer_position() as usize);
        let line = 1 + before.filter(|byte| *byte == b'\n').count();
        return Err(anyhow!("{name}:{line}: {}", printable(&error.to_string())));
    }
    ensure!(
        walk.names.count() > 0,
        "{name} has no entity types; give the XML file of SISO-REF-010"
    );
    Ok(walk.names)
}

/// What an open element is.
enum Scope {
    Root,
    Countries,
    EntityTypes,
    /// An entity or one of its levels, with the numbers so far.
    Prefix(Vec<u16>),
    Other,
}

#[derive(Default)]
struct Walk {
    open: Vec<Scope>,
    names: TypeNames,
}

impl Walk {
    fn through(&mut self, reader: &mut Reader<&[u8]>) -> anyhow::Result<()> {
        loop {
            match reader.read_event()? {
                Event::Start(tag) => {
                    let scope = self.enter(&tag)?;
                    self.open.push(scope);
                    ensure!(
                        self.open.len() <= DEPTH_MAX && self.names.count() <= NAMES_MAX,
                        "the file passes the limit of {NAMES_MAX} types, nested {DEPTH_MAX} deep"
                    );
                }
                Event::End(_) => drop(self.open.pop()),
                Event::Eof => break,
                _ => {}
            }
        }
        ensure!(
            self.open.is_empty(),
            "the XML ends before its root element does"
        );
        Ok(())
    }

    fn enter(&mut self, tag: &BytesStart) -> anyhow::Result<Scope> {
        let name = tag.local_name();
        Ok(match (self.open.last(), name.as_ref()) {
            (None, _) => Scope::Root,
            (Some(Scope::Root), _) => match attribute(tag, "uid")?.as_str() {
                COUNTRIES => Scope::Countries,
                ENTITY_TYPES => Scope::EntityTypes,
                _ => Scope::Other,
            },
            (Some(Scope::Countries), "enumrow") => {
                let country = attribute(tag, "description")?;
                self.names.add_country(number(tag, "value")?, &country);
                Scope::Other
            }
            (Some(Scope::EntityTypes), "entity") => {
                let numbers = ["kind", "domain", "country"].map(|key| number(tag, key));
                Scope::Prefix(numbers.into_iter().collect::<Result<_, _>>()?)
            }
            (Some(Scope::Prefix(above)), level) if LEVELS.contains(&(level, above.len())) => {
                let prefix = [&above[..], &[number(tag, "value")?]].concat();
                let description = attribute(tag, "description")?;
                if !matches!(description.trim(), "" | "(deprecated)") {
                    self.names.add(&prefix, &description);
                }
                Scope::Prefix(prefix)
            }
            _ => Scope::Other,
        })
    }
}

/// An attribute's text, which is empty if the element has no such attribute.
fn attribute(tag: &BytesStart, key: &str) -> anyhow::Result<String> {
    Ok(match tag.try_get_attribute(key)? {
        Some(attribute) => unescape(&attribute.value)?.into_owned(),
        None => String::new(),
    })
}

fn number(tag: &BytesStart, key: &str) -> anyhow::Result<u16> {
    let number = attribute(tag, key)?.trim().parse();
    number.map_err(|_| anyhow!("`{key}` must be a number from 0 to 65535"))
}
