//! A small feed-forward net.

use std::fmt::Write;

use crate::fault::Fault;

/// The most layers, input and output included.
const LAYERS_MAX: usize = 8;
/// The most nodes in a layer.
const NODES_MAX: usize = 128;

/// A feed-forward net: `tanh` in the hidden layers, and a linear output.
///
/// [`to_toml`](Self::to_toml) writes it as a behaviour file, and
/// [`Library::net`](crate::Library::net) gives it back.
#[derive(Clone, Debug, PartialEq)]
pub struct Net {
    /// Nodes in each layer, the inputs first.
    pub(super) layers: Vec<usize>,
    /// For each node after the inputs: its bias, then a weight for each node of the layer before.
    pub(super) weights: Vec<f64>,
    /// The scale of each input, then of each output. Empty until the first training.
    pub(super) scales: Vec<Scale>,
}

/// The mean and the spread of an input or output, so that the net works on numbers near 1.
pub(crate) type Scale = [f64; 2];

impl Net {
    /// An untrained net. `layers` gives the number of nodes in each layer, the inputs first.
    pub fn new(layers: &[usize], seed: u64) -> Result<Self, Fault> {
        check_layers(layers)?;
        let mut random = fastrand::Rng::with_seed(seed);
        let mut weights = Vec::new();
        for pair in layers.windows(2) {
            let bound = (6.0 / (pair[0] + pair[1]) as f64).sqrt();
            for _ in 0..pair[1] {
                weights.push(0.0);
                weights.extend((0..pair[0]).map(|_| (random.f64() * 2.0 - 1.0) * bound));
            }
        }
        Self::from_parts(layers.to_vec(), weights, Vec::new())
    }

    pub(crate) fn from_parts(
        layers: Vec<usize>,
        weights: Vec<f64>,
        scales: Vec<Scale>,
    ) -> Result<Self, Fault> {
        check_layers(&layers)?;
        let net = Self {
            layers,
            weights,
            scales,
        };
        let needed: usize = net.layers.windows(2).map(|it| (it[0] + 1) * it[1]).sum();
        let (found, ends) = (net.weights.len(), net.inputs() + net.outputs());
        if found != needed {
            let reason = format!("these layers need {needed} weights, not {found}");
            return Err(Fault::bad_value(reason));
        }
        if ![0, ends].contains(&net.scales.len()) || net.scales.iter().any(|it| it[1] <= 0.0) {
            let reason = format!("`scales` needs {ends} pairs of a mean and a spread above 0");
            return Err(Fault::bad_value(reason));
        }
        Ok(net)
    }

    /// The number of inputs.
    pub fn inputs(&self) -> usize {
        self.layers[0]
    }

    /// The number of outputs.
    pub fn outputs(&self) -> usize {
        self.layers[self.layers.len() - 1]
    }

    /// The outputs for these inputs.
    pub fn recall(&self, inputs: &[f64]) -> Result<Vec<f64>, Fault> {
        if inputs.len() != self.inputs() {
            let (needed, found) = (self.inputs(), inputs.len());
            let reason = format!("the net takes {needed} numbers, not {found}");
            return Err(Fault::bad_value(reason));
        }
        let mut nodes = Vec::new();
        self.activate(inputs, &mut nodes);
        let outputs = nodes[nodes.len() - self.outputs()..].iter().enumerate();
        let unscaled = outputs.map(|(index, output)| {
            let [mean, spread] = self.scale(self.inputs() + index);
            output * spread + mean
        });
        Ok(unscaled.collect())
    }

    /// A behaviour file that defines this net under `name`.
    pub fn to_toml(&self, name: &str) -> String {
        let name = toml::Value::from(name);
        let mut text = format!("version = 1\n\n[net.{name}]\nlayers = {:?}\n", self.layers);
        if !self.scales.is_empty() {
            let _ = writeln!(text, "scales = {:?}", self.scales);
        }
        text.push_str("weights = [\n");
        let mut rest = &self.weights[..];
        for pair in self.layers.windows(2) {
            for _ in 0..pair[1] {
                let (node, after) = rest.split_at(pair[0] + 1);
                let _ = writeln!(text, "  {node:?},");
                rest = after;
            }
        }
        text + "]\n"
    }

    pub(super) fn scale(&self, index: usize) -> Scale {
        self.scales.get(index).copied().unwrap_or([0.0, 1.0])
    }

    /// Fills `nodes` with every node's value, layer after layer.
    pub(super) fn activate(&self, inputs: &[f64], nodes: &mut Vec<f64>) {
        nodes.clear();
        nodes.extend(inputs.iter().enumerate().map(|(index, input)| {
            let [mean, spread] = self.scale(index);
            (input - mean) / spread
        }));
        let mut weights = &self.weights[..];
        for (layer, pair) in self.layers.windows(2).enumerate() {
            let before = nodes.len() - pair[0]..nodes.len();
            let hidden = layer + 2 < self.layers.len();
            for _ in 0..pair[1] {
                let (own, rest) = weights.split_at(pair[0] + 1);
                let products = own[1..].iter().zip(&nodes[before.clone()]);
                let sum = own[0] + products.map(|(weight, node)| weight * node).sum::<f64>();
                nodes.push(if hidden { libm::tanh(sum) } else { sum });
                weights = rest;
            }
        }
    }
}

fn check_layers(layers: &[usize]) -> Result<(), Fault> {
    let sizes_fit = layers.iter().all(|nodes| (1..=NODES_MAX).contains(nodes));
    match sizes_fit && (2..=LAYERS_MAX).contains(&layers.len()) {
        true => Ok(()),
        false => Err(Fault::limit(format_args!(
            "a net has 2 to {LAYERS_MAX} layers of 1 to {NODES_MAX} nodes"
        ))),
    }
}
