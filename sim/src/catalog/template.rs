//! A `[[template]]` table: the entities and the smaller units that make up a unit.

use std::sync::Arc;

use glam::DVec2;
use serde::{Deserialize, Serialize};

use super::equipment::check;
use super::formation::Formation;
use crate::text::KeyError;

/// The most members of a unit's own, and the most subunits.
const PARTS_MAX: usize = 40;
const ENTITIES_MAX: usize = 10_000;
const DEPTH_MAX: usize = 8;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct TemplateDefinition {
    pub(super) name: String,
    /// Each is `TYPE` or `COUNT TYPE`.
    #[serde(default)]
    members: Vec<String>,
    /// Each is `TEMPLATE` or `COUNT TEMPLATE`.
    #[serde(default)]
    units: Vec<String>,
    #[serde(default)]
    formation: Formation,
    spacing: Option<f64>,
    #[serde(default)]
    mounted: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Template {
    pub(crate) name: String,
    /// The names of their types, in the order in which command passes.
    pub(crate) members: Vec<String>,
    pub(crate) units: Vec<Arc<Template>>,
    pub(crate) formation: Formation,
    /// Between neighbours, sideways and from front to back.
    pub(crate) spacing_m: f64,
    /// Whether its people start aboard its vehicles.
    pub(crate) is_mounted: bool,
    /// With those of its subunits.
    pub(crate) entities: usize,
    depth: usize,
}

impl Template {
    pub(crate) const SPACING_M: f64 = 50.0;
    /// A unit of no more entities than this moves as one formation, and is on one radio net.
    pub(crate) const TOGETHER_MAX: usize = 40;

    /// The same with another spacing, in its subunits too if they move with it.
    pub(crate) fn spaced(self: &Arc<Self>, spacing_m: Option<f64>) -> Arc<Self> {
        let Some(spacing_m) = spacing_m else {
            return Arc::clone(self);
        };
        let below = Some(spacing_m).filter(|_| self.entities <= Self::TOGETHER_MAX);
        let units = self.units.iter().map(|it| it.spaced(below)).collect();
        Arc::new(Self {
            spacing_m,
            units,
            ..Self::clone(self)
        })
    }

    /// The formation that a subunit takes when this unit is in one.
    pub(crate) fn passed_down(&self, formation: Formation, subunit: &Self) -> Formation {
        match self.entities <= Self::TOGETHER_MAX {
            true => formation,
            false => subunit.formation,
        }
    }

    /// The names of the types of its entities: its own members, and then each subunit's.
    pub(crate) fn types(&self) -> Vec<&str> {
        let own = self.members.iter().map(String::as_str);
        own.chain(self.units.iter().flat_map(|subunit| subunit.types()))
            .collect()
    }

    /// Where its entities stand: its own members, and then each subunit's.
    pub(crate) fn stations(&self, formation: Formation) -> Vec<DVec2> {
        let subunits = self
            .units
            .iter()
            .map(|it| it.stations(self.passed_down(formation, it)));
        formation.stations(self.spacing_m, self.members.len(), subunits)
    }
}

impl TemplateDefinition {
    /// Checks the values, and looks up the names. An error's key is relative to the table.
    pub(super) fn resolve(
        &self,
        kind: impl Fn(&str) -> Result<String, String>,
        template: impl Fn(&str) -> Result<Arc<Template>, String>,
    ) -> Result<Template, KeyError> {
        let members = expand("members", &self.members, kind)?;
        let units = expand("units", &self.units, template)?;
        let entities = members.len() + units.iter().map(|it| it.entities).sum::<usize>();
        let depth = 1 + units.iter().map(|it| it.depth).max().unwrap_or(0);
        if entities == 0 {
            return Err(KeyError::new("members", "give some members, or some units"));
        } else if entities > ENTITIES_MAX || depth > DEPTH_MAX {
            let cause = "a template holds 10000 entities at most, 8 levels deep";
            return Err(KeyError::new("units", cause));
        }
        let spacing_m = self.spacing.unwrap_or(Template::SPACING_M);
        Ok(Template {
            name: self.name.trim().to_owned(),
            members,
            units,
            formation: self.formation,
            spacing_m: check("spacing", spacing_m, 3.0..=2_000.0, "m")?,
            is_mounted: self.mounted,
            entities,
            depth,
        })
    }
}

fn expand<T: Clone>(
    key: &str,
    entries: &[String],
    find: impl Fn(&str) -> Result<T, String>,
) -> Result<Vec<T>, KeyError> {
    let mut parts = Vec::new();
    for (index, entry) in entries.iter().enumerate() {
        let fault = |cause: String| KeyError::new(format!("{key}[{index}]"), cause);
        let counted = entry.trim().split_once(char::is_whitespace);
        let counted = counted.and_then(|(count, name)| Some((count.parse::<usize>().ok()?, name)));
        let (count, name) = counted.unwrap_or((1, entry));
        if count > PARTS_MAX - parts.len() {
            return Err(fault(format!("a template has {PARTS_MAX} {key} at most")));
        }
        parts.extend(std::iter::repeat_n(find(name).map_err(fault)?, count));
    }
    Ok(parts)
}
