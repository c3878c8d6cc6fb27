//! The types that a scenario can use, by name.

use std::ops::Index;

use cgf_pdu::EntityType;
use serde::{Deserialize, Serialize};

use super::definition::{TypeDefinition, VehicleType};
use crate::text::words::{check_name, quoted, unknown};
use crate::text::{Document, KeyError};

/// The most types that a scenario may define.
const TYPES_MAX: usize = 1_000;

/// A type's place in the catalog.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct TypeIndex(u16);

impl TypeIndex {
    pub(crate) fn is_below(self, count: usize) -> bool {
        usize::from(self.0) < count
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Catalog(Vec<VehicleType>);

impl Catalog {
    /// The built-in types and a scenario's own. One with a built-in name takes that one's place.
    pub(crate) fn new(own: &[TypeDefinition]) -> Result<Self, KeyError> {
        #[derive(Deserialize)]
        struct Builtin {
            r#type: Vec<TypeDefinition>,
        }
        if own.len() > TYPES_MAX {
            return Err(KeyError::new("type", "a scenario may define 1000 types"));
        }
        let builtin: Builtin = Document::decode("builtin.toml", include_bytes!("builtin.toml"))
            .and_then(|document| document.parse())
            .expect("every test reads the built-in types");
        let mut catalog = Self(Vec::new());
        catalog.extend(&builtin.r#type)?;
        catalog.extend(own)?;
        Ok(catalog)
    }

    /// Puts these types first, so that indices which another build saved mean the same.
    pub(crate) fn ordered_as(mut self, names: &[String]) -> Result<Self, KeyError> {
        let mut ordered = Vec::new();
        for name in names {
            let found = self.find(name).map_err(|it| KeyError::new("type", it))?;
            ordered.push(self.0.remove(usize::from(found.0)));
        }
        ordered.append(&mut self.0);
        Ok(Self(ordered))
    }

    fn extend(&mut self, definitions: &[TypeDefinition]) -> Result<(), KeyError> {
        for (index, definition) in definitions.iter().enumerate() {
            let at = |key: &str, cause| KeyError::new(format!("type[{index}].{key}"), cause);
            let name = check_name(&definition.name).map_err(|cause| at("name", cause))?;
            let same = |other: &TypeDefinition| other.name.trim().eq_ignore_ascii_case(name);
            if definitions[..index].iter().any(same) {
                return Err(at(
                    "name",
                    format!("type {} is defined twice", quoted(name)),
                ));
            }
            let replaced = self.find(name).ok();
            let like = definition.like.as_ref().map(|like| self.find(like));
            let like = like.transpose().map_err(|cause| at("like", cause))?;
            let resolved = definition.resolve(like.or(replaced).map(|like| &self[like]));
            let resolved = resolved.map_err(|error| at(&error.key, error.cause))?;
            match replaced {
                Some(TypeIndex(place)) => self.0[usize::from(place)] = resolved,
                None => self.0.push(resolved),
            }
        }
        Ok(())
    }

    pub(crate) fn find(&self, name: &str) -> Result<TypeIndex, String> {
        let name = name.trim();
        match self.iter().position(|t| t.name.eq_ignore_ascii_case(name)) {
            Some(index) => Ok(TypeIndex(index as u16)),
            None => {
                let names: Vec<_> = self.iter().map(|known| known.name.as_str()).collect();
                Err(unknown("type", name, &names))
            }
        }
    }

    /// The type that has exactly this DIS type.
    pub(crate) fn exact(&self, dis: EntityType) -> Option<&VehicleType> {
        self.iter().find(|known| known.dis == dis)
    }

    /// The known type of the same kind and domain that is most like a remote entity's.
    pub(crate) fn nearest(&self, dis: EntityType) -> Option<&VehicleType> {
        let related = self.iter().rev();
        let related = related.filter(|t| (t.dis.kind, t.dis.domain) == (dis.kind, dis.domain));
        related.max_by_key(|known| {
            let same_category = known.dis.category == dis.category;
            let same_country = known.dis.country == dis.country;
            (known.dis == dis, same_category, same_country)
        })
    }

    pub(crate) fn iter(&self) -> std::slice::Iter<'_, VehicleType> {
        self.0.iter()
    }
}

impl Index<TypeIndex> for Catalog {
    type Output = VehicleType;

    fn index(&self, index: TypeIndex) -> &VehicleType {
        &self.0[usize::from(index.0)]
    }
}
