//! A unit that is yet to be made. It is made with its first member.

use std::sync::Arc;

use cgf_pdu::Force;

use crate::catalog::{Formation, Template};
use crate::messages::Assignment;

#[derive(Clone, Debug)]
pub(crate) struct UnitSpec {
    pub(crate) name: String,
    /// The place of its table among the scenario's units, for errors.
    pub(crate) index: usize,
    pub(crate) template: Option<String>,
    pub(crate) force: Force,
    pub(crate) parent: Option<Arc<UnitSpec>>,
    pub(crate) formation: Formation,
    pub(crate) spacing_m: f64,
    /// For each behaviour that it gives.
    pub(crate) descriptors: Vec<(String, String)>,
    /// What its members do with no leader, if not the built-in standing orders.
    pub(crate) standing: Option<Assignment>,
    /// What it starts with.
    pub(crate) mission: Option<Assignment>,
}

impl UnitSpec {
    /// A unit with no template.
    pub(crate) fn new(name: &str, force: Force) -> Self {
        Self {
            name: name.to_owned(),
            index: 0,
            template: None,
            force,
            parent: None,
            formation: Formation::default(),
            spacing_m: Template::SPACING_M,
            descriptors: Vec::new(),
            standing: None,
            mission: None,
        }
    }

    /// It, and then each unit above it.
    pub(crate) fn chain(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(Some(self), |spec| spec.parent.as_deref())
    }
}
