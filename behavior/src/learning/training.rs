//! Fits a net to samples: back-propagation in small batches, with Adam's step sizes.

use super::net::{Net, Scale};
use crate::fault::Fault;

/// The number of samples between two updates of the weights.
const BATCH: usize = 16;
/// The step size in the first pass. It falls linearly to zero over the passes.
const RATE: f64 = 0.02;
/// Adam's decay rates for the mean of the gradient, and for the mean of its square.
const MEMORY: [f64; 2] = [0.9, 0.999];

/// Inputs, and the outputs that a net should give for them.
#[derive(Clone, Debug, PartialEq)]
pub struct Sample {
    /// One number for each of the net's inputs.
    pub inputs: Vec<f64>,
    /// One number for each of its outputs.
    pub outputs: Vec<f64>,
}

impl Net {
    /// Goes over the samples `passes` times, in seeded order, and returns the remaining
    /// [`error`](Self::error). A trained net can be trained further.
    pub fn train(&mut self, samples: &[Sample], passes: usize, seed: u64) -> Result<f64, Fault> {
        self.check(samples)?;
        if self.scales.is_empty() {
            let inputs = (0..self.inputs()).map(|at| scale(samples, |it| it.inputs[at]));
            let outputs = (0..self.outputs()).map(|at| scale(samples, |it| it.outputs[at]));
            self.scales = inputs.chain(outputs).collect();
        }
        let mut random = fastrand::Rng::with_seed(seed);
        let mut order: Vec<_> = samples.iter().collect();
        let mut gradient = vec![0.0; self.weights.len()];
        let mut moments = vec![[0.0; 2]; self.weights.len()];
        let (mut nodes, mut blame, mut unseen) = (Vec::new(), Vec::new(), [1.0; 2]);
        for pass in 0..passes {
            let rate = RATE * (1.0 - pass as f64 / passes as f64);
            random.shuffle(&mut order);
            for batch in order.chunks(BATCH) {
                gradient.fill(0.0);
                for sample in batch {
                    self.activate(&sample.inputs, &mut nodes);
                    self.propagate(&sample.outputs, &nodes, &mut blame, &mut gradient);
                }
                unseen = [unseen[0] * MEMORY[0], unseen[1] * MEMORY[1]];
                let each = self.weights.iter_mut().zip(&gradient).zip(&mut moments);
                for ((weight, slope), [mean, square]) in each {
                    *mean += (1.0 - MEMORY[0]) * (slope - *mean);
                    *square += (1.0 - MEMORY[1]) * (slope * slope - *square);
                    let size = (*square / (1.0 - unseen[1])).sqrt() + 1e-8;
                    *weight -= rate * *mean / (1.0 - unseen[0]) / size;
                }
            }
        }
        self.error(samples)
    }

    /// The root mean square difference between the net's outputs and the samples' outputs.
    pub fn error(&self, samples: &[Sample]) -> Result<f64, Fault> {
        self.check(samples)?;
        let mut sum = 0.0;
        for sample in samples {
            let pairs = self
                .recall(&sample.inputs)?
                .into_iter()
                .zip(&sample.outputs);
            sum += pairs.map(|(got, due)| (got - due).powi(2)).sum::<f64>();
        }
        Ok((sum / (samples.len() * self.outputs()) as f64).sqrt())
    }

    fn check(&self, samples: &[Sample]) -> Result<(), Fault> {
        let (inputs, outputs) = (self.inputs(), self.outputs());
        let fits = |sample: &Sample| {
            let mut numbers = sample.inputs.iter().chain(&sample.outputs);
            (sample.inputs.len(), sample.outputs.len()) == (inputs, outputs)
                && numbers.all(|number| number.abs() < 1e100)
        };
        match samples.iter().position(|sample| !fits(sample)) {
            None if samples.is_empty() => Err(Fault::bad_value("there are no samples")),
            None => Ok(()),
            Some(index) => Err(Fault::bad_value(format_args!(
                "sample {} needs {inputs} inputs and {outputs} outputs, all finite",
                index + 1
            ))),
        }
    }

    /// Adds one sample's share to the gradient, working backwards from the outputs.
    fn propagate(&self, due: &[f64], nodes: &[f64], blame: &mut Vec<f64>, gradient: &mut [f64]) {
        blame.clear();
        blame.resize(nodes.len(), 0.0);
        let first_output = nodes.len() - self.outputs();
        for (index, due) in due.iter().enumerate() {
            let [mean, spread] = self.scale(self.inputs() + index);
            blame[first_output + index] = nodes[first_output + index] - (due - mean) / spread;
        }
        let (mut node, mut weight) = (nodes.len(), self.weights.len());
        for pair in self.layers.windows(2).rev() {
            let before = node - pair[1] - pair[0];
            for _ in 0..pair[1] {
                node -= 1;
                weight -= pair[0] + 1;
                let hidden = node < first_output;
                let share = blame[node]
                    * if hidden {
                        1.0 - nodes[node].powi(2)
                    } else {
                        1.0
                    };
                gradient[weight] += share;
                for input in 0..pair[0] {
                    gradient[weight + 1 + input] += share * nodes[before + input];
                    blame[before + input] += share * self.weights[weight + 1 + input];
                }
            }
        }
    }
}

fn scale(samples: &[Sample], column: impl Fn(&Sample) -> f64) -> Scale {
    let count = samples.len() as f64;
    let mean = samples.iter().map(&column).sum::<f64>() / count;
    let squares = samples.iter().map(|it| (column(it) - mean).powi(2));
    let spread = (squares.sum::<f64>() / count).sqrt();
    [mean, if spread > 1e-9 { spread } else { 1.0 }]
}
