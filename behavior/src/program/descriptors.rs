//! Trees of descriptors, such as expertise or morale, by which variants are chosen.

use crate::spelling;

/// One descriptor and its values. Node 0 is the root, `any`, which is every agent's value until the
/// agent is given another.
#[derive(Clone, Debug)]
pub(crate) struct Tree {
    /// What files call it.
    pub name: String,
    /// Each node's name and parent. A parent comes before its children.
    pub nodes: Vec<(String, u16)>,
}

impl Tree {
    pub fn new(name: &str) -> Self {
        Self {
            name: name.to_owned(),
            nodes: vec![("any".to_owned(), 0)],
        }
    }

    /// The node with this name, or with this path such as `low/conscript`.
    pub fn find(&self, name: &str) -> Result<u16, String> {
        let leaf = name.rsplit('/').next().unwrap_or(name).trim();
        let names = self.nodes.iter().map(|node| node.0.as_str());
        Ok(spelling::find(&self.name, leaf, names)? as u16)
    }

    pub fn node_name(&self, node: u16) -> &str {
        &self.nodes[usize::from(node)].0
    }

    /// Whether `node` is `ancestor` or below it.
    pub fn is_within(&self, mut node: u16, ancestor: u16) -> bool {
        while node > ancestor {
            node = self.nodes[usize::from(node)].1;
        }
        node == ancestor
    }
}
