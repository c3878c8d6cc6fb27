//! The types, munitions and templates that a scenario can use, by name.

use std::ops::Index;
use std::sync::{Arc, LazyLock};

use cgf_pdu::EntityType;
use serde::{Deserialize, Serialize};

use super::munition::{Munition, MunitionDefinition, MunitionIndex};
use super::platform::{Armor, PlatformType, TypeDefinition};
use super::template::{Template, TemplateDefinition};
use crate::text::words::{check_name, quoted, unknown};
use crate::text::{Document, KeyError};

/// The most types, the most munitions and the most templates, the built-in ones included.
const ENTRIES_MAX: usize = 1_100;

/// A type's place in the catalog.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct TypeIndex(u16);

impl TypeIndex {
    pub(crate) fn is_below(self, count: usize) -> bool {
        usize::from(self.0) < count
    }
}

/// What one file defines.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Definitions {
    pub(crate) version: Option<u32>,
    #[serde(rename = "munition")]
    pub(crate) munitions: Vec<MunitionDefinition>,
    #[serde(rename = "type")]
    pub(crate) types: Vec<TypeDefinition>,
    #[serde(rename = "template")]
    pub(crate) templates: Vec<TemplateDefinition>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Catalog {
    types: Vec<PlatformType>,
    munitions: Vec<Munition>,
    templates: Vec<Arc<Template>>,
}

static BUILT_IN: LazyLock<Catalog> = LazyLock::new(|| {
    let text = [
        include_str!("builtin/munitions.toml"),
        include_str!("builtin/types.toml"),
        include_str!("builtin/templates.toml"),
    ];
    let document = Document::decode("built-in types", text.concat().as_bytes());
    let definitions = document.and_then(|it| it.parse());
    let mut catalog = Catalog::default();
    let extended = catalog.extend(&definitions.expect("every test reads the built-in types"));
    extended.expect("every test checks the built-in types");
    catalog
});

trait Named {
    /// What its table is called.
    const TABLE: &str;

    fn name(&self) -> &str;
}

macro_rules! named {
    ($($type:ty = $table:literal),+) => {$(
        impl Named for $type {
            const TABLE: &str = $table;

            fn name(&self) -> &str {
                &self.name
            }
        }
    )+};
}
named!(PlatformType = "type", Munition = "munition", Arc<Template> = "template");

fn find<T: Named>(entries: &[T], name: &str) -> Result<usize, String> {
    let names = || entries.iter().map(T::name);
    let place = names().position(|it| it.eq_ignore_ascii_case(name.trim()));
    place.ok_or_else(|| unknown(T::TABLE, name.trim(), &names().collect::<Vec<_>>()))
}

fn put_first<T: Named>(entries: &mut Vec<T>, names: &[String]) -> Result<(), KeyError> {
    let mut ordered = Vec::new();
    for name in names {
        let found = find(entries, name).map_err(|cause| KeyError::new(T::TABLE, cause))?;
        ordered.push(entries.remove(found));
    }
    entries.splice(..0, ordered);
    Ok(())
}

/// Adds a file's entries, each given as its name and what it is `like`. One with a name that is
/// there takes that entry's place, and is like it unless it says otherwise.
fn define<'a, T: Named>(
    entries: &mut Vec<T>,
    heads: impl Iterator<Item = (&'a str, Option<&'a str>)>,
    resolve: impl Fn(usize, &[T], Option<&T>) -> Result<T, KeyError>,
) -> Result<(), KeyError> {
    let (table, mut defined) = (T::TABLE, Vec::new());
    for (index, (name, like)) in heads.enumerate() {
        let at = |key: &str, cause| KeyError::new(format!("{table}[{index}].{key}"), cause);
        let name = check_name(name).map_err(|cause| at("name", cause))?;
        let replaced = entries
            .iter()
            .position(|it| it.name().eq_ignore_ascii_case(name));
        let place = replaced.unwrap_or(entries.len());
        if defined.contains(&place) {
            let cause = format!("{table} {} is defined twice", quoted(name));
            return Err(at("name", cause));
        } else if place == ENTRIES_MAX {
            let cause = format!("there can be {ENTRIES_MAX} {table}s, with the built-in ones");
            return Err(at("name", cause));
        }
        let like = like.map(|like| find(entries, like)).transpose();
        let like = like.map_err(|cause| at("like", cause))?.or(replaced);
        let resolved = resolve(index, entries, like.map(|like| &entries[like]));
        let resolved = resolved.map_err(|error| at(&error.key, error.cause))?;
        match replaced {
            Some(place) => entries[place] = resolved,
            None => entries.push(resolved),
        }
        defined.push(place);
    }
    Ok(())
}

impl Catalog {
    /// What is built in, and on top of that what each of these defines, in turn.
    pub(crate) fn new<'a>(
        files: impl IntoIterator<Item = &'a Definitions>,
    ) -> Result<Self, KeyError> {
        let mut catalog = BUILT_IN.clone();
        files.into_iter().try_for_each(|it| catalog.extend(it))?;
        Ok(catalog)
    }

    /// Puts these types and munitions first, so that indices which another build saved mean the same.
    pub(crate) fn ordered_as(
        mut self,
        types: &[String],
        munitions: &[String],
    ) -> Result<Self, KeyError> {
        let before = self.munition_names();
        put_first(&mut self.types, types)?;
        put_first(&mut self.munitions, munitions)?;
        for weapon in self.types.iter_mut().flat_map(|it| &mut it.weapons) {
            let moved = find(&self.munitions, &before[usize::from(weapon.munition.0)]);
            weapon.munition = MunitionIndex(moved.expect("none was dropped") as u16);
        }
        Ok(self)
    }

    pub(crate) fn munition_names(&self) -> Vec<String> {
        self.munitions.iter().map(|it| it.name.clone()).collect()
    }

    fn extend(&mut self, file: &Definitions) -> Result<(), KeyError> {
        let heads = file.munitions.iter();
        let heads = heads.map(|it| (it.name.as_str(), it.like.as_deref()));
        define(&mut self.munitions, heads, |index, _, like| {
            file.munitions[index].resolve(like)
        })?;
        let munition = |name: &str| Ok(MunitionIndex(find(&self.munitions, name)? as u16));
        let heads = file.types.iter();
        let heads = heads.map(|it| (it.name.as_str(), it.like.as_deref()));
        define(&mut self.types, heads, |index, _, like| {
            file.types[index].resolve(like, munition)
        })?;
        let kind = |name: &str| Ok(self.types[find(&self.types, name)?].name.clone());
        let heads = file.templates.iter().map(|it| (it.name.as_str(), None));
        define(&mut self.templates, heads, |index, known, _| {
            let template = |name: &str| Ok(Arc::clone(&known[find(known, name)?]));
            file.templates[index].resolve(kind, template).map(Arc::new)
        })?;
        for (index, munition) in file.munitions.iter().enumerate() {
            for target in munition.damage.keys().filter(|it| self.find(it).is_err()) {
                let key = format!("munition[{index}].damage.{target}");
                let fault = |cause| KeyError::new(key, format!("no type has this name: {cause}"));
                target.parse::<Armor>().map_err(fault)?;
            }
        }
        Ok(())
    }

    pub(crate) fn find(&self, name: &str) -> Result<TypeIndex, String> {
        Ok(TypeIndex(find(&self.types, name)? as u16))
    }

    pub(crate) fn find_munition(&self, name: &str) -> Result<MunitionIndex, String> {
        Ok(MunitionIndex(find(&self.munitions, name)? as u16))
    }

    pub(crate) fn template(&self, name: &str) -> Result<&Arc<Template>, String> {
        Ok(&self.templates[find(&self.templates, name)?])
    }

    /// The type that has exactly this DIS type.
    pub(crate) fn exact(&self, dis: EntityType) -> Option<&PlatformType> {
        self.iter().find(|known| known.dis == dis)
    }

    /// The known type of the same kind and domain that is most like a remote entity's.
    pub(crate) fn nearest(&self, dis: EntityType) -> Option<&PlatformType> {
        let related = self.iter().rev();
        let related = related.filter(|t| (t.dis.kind, t.dis.domain) == (dis.kind, dis.domain));
        related.max_by_key(|known| {
            let same_category = known.dis.category == dis.category;
            let same_country = known.dis.country == dis.country;
            (known.dis == dis, same_category, same_country)
        })
    }

    /// The known munition that is most like another node's: of its domain and category, and then
    /// of the nearest subcategory, which grows with the calibre. Failing that, a shell.
    pub(crate) fn nearest_munition(&self, dis: EntityType) -> &Munition {
        let related = self.munitions.iter().rev();
        let related = related.filter(|it| (it.dis.kind, it.dis.domain) == (dis.kind, dis.domain));
        let nearest = related.max_by_key(|known| {
            (
                known.dis == dis,
                known.dis.category == dis.category,
                u8::MAX - known.dis.subcategory.abs_diff(dis.subcategory),
                known.dis.country == dis.country,
            )
        });
        nearest.unwrap_or_else(|| &self[self.shell()])
    }

    /// The built-in artillery shell, or what has taken its place.
    pub(crate) fn shell(&self) -> MunitionIndex {
        self.find_munition("155mm").expect("it is built in")
    }

    pub(crate) fn iter(&self) -> std::slice::Iter<'_, PlatformType> {
        self.types.iter()
    }

    pub(crate) fn templates(&self) -> impl Iterator<Item = &Template> {
        self.templates.iter().map(Arc::as_ref)
    }
}

impl Index<TypeIndex> for Catalog {
    type Output = PlatformType;

    fn index(&self, index: TypeIndex) -> &PlatformType {
        &self.types[usize::from(index.0)]
    }
}

impl Index<MunitionIndex> for Catalog {
    type Output = Munition;

    fn index(&self, index: MunitionIndex) -> &Munition {
        &self.munitions[usize::from(index.0)]
    }
}
