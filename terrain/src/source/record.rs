//! The bytes of one patch in a terrain file, before compression. All numbers are little-endian.

use crate::barrier::BarrierKind;
use crate::feature::Feature;
use crate::patch::{CELLS, Content, Posts};
use crate::surface::Surface;

/// No coordinate, height or width in a sound record is larger than this.
const LARGEST_M: f64 = 2e6;

pub(super) fn encode(content: &Content) -> Vec<u8> {
    let mut out = Writer(Vec::new());
    // Byte by byte across the posts, since the high bytes of neighbouring heights repeat.
    for byte in 0..4 {
        out.0.extend(
            content
                .posts
                .0
                .as_flattened()
                .iter()
                .map(|z| z.to_le_bytes()[byte]),
        );
    }
    out.0.extend(
        content
            .geoid_m
            .iter()
            .flat_map(|offset| offset.to_le_bytes()),
    );
    for feature in &content.features {
        match feature {
            Feature::Area { surface, rings } => out.bytes(&[0, *surface as u8]).rings(rings),
            Feature::Strip {
                surface,
                line,
                width_m,
            } => out
                .bytes(&[1, *surface as u8])
                .line(line)
                .numbers(&[*width_m]),
            Feature::Building { rings, height_m } => {
                out.bytes(&[2]).rings(rings).numbers(&[*height_m])
            }
            Feature::Bridge { ends, width_m } => out
                .bytes(&[3])
                .numbers(ends.as_flattened())
                .numbers(&[*width_m]),
            Feature::Treeline { line, height_m } => {
                out.bytes(&[4]).line(line).numbers(&[*height_m])
            }
            Feature::Tree { at, height_m } => out.bytes(&[5]).numbers(at).numbers(&[*height_m]),
            Feature::Roof { rings } => out.bytes(&[6]).rings(rings),
            Feature::Wall { kind, line } => out
                .bytes(&[7 + u8::from(*kind == BarrierKind::Cliff)])
                .line(line),
            Feature::Railway { line } => out.bytes(&[9]).line(line),
        };
    }
    out.0
}

/// `None` if the bytes are not a patch.
pub(super) fn decode(bytes: &[u8]) -> Option<Content> {
    const COUNT: usize = (CELLS + 1) * (CELLS + 1);
    let mut input = Reader(bytes);
    let planes: [[u8; COUNT]; 4] = [input.take()?, input.take()?, input.take()?, input.take()?];
    let posts = Posts::from_fn(|[x, y]| {
        f32::from_le_bytes([0, 1, 2, 3].map(|byte| planes[byte][y * (CELLS + 1) + x]))
    });
    let geoid_m =
        [input.take()?, input.take()?, input.take()?, input.take()?].map(f32::from_le_bytes);
    if !posts
        .0
        .as_flattened()
        .iter()
        .chain(&geoid_m)
        .all(|&z| f64::from(z).abs() <= LARGEST_M)
    {
        return None;
    }
    let mut features = Vec::new();
    while let Some([tag]) = input.take() {
        features.push(match tag {
            0 => Feature::Area {
                surface: input.surface()?,
                rings: input.rings()?,
            },
            1 => Feature::Strip {
                surface: input.surface()?,
                line: input.line()?,
                width_m: input.size()?,
            },
            2 => Feature::Building {
                rings: input.rings()?,
                height_m: input.size()?,
            },
            3 => Feature::Bridge {
                ends: [input.numbers()?, input.numbers()?],
                width_m: input.size()?,
            },
            4 => Feature::Treeline {
                line: input.line()?,
                height_m: input.size()?,
            },
            5 => Feature::Tree {
                at: input.numbers()?,
                height_m: input.size()?,
            },
            6 => Feature::Roof {
                rings: input.rings()?,
            },
            7 | 8 => Feature::Wall {
                kind: [BarrierKind::Wall, BarrierKind::Cliff][usize::from(tag - 7)],
                line: input.line()?,
            },
            9 => Feature::Railway {
                line: input.line()?,
            },
            _ => return None,
        });
    }
    Some(Content {
        posts,
        geoid_m,
        features,
    })
}

struct Writer(Vec<u8>);

impl Writer {
    fn bytes(&mut self, bytes: &[u8]) -> &mut Self {
        self.0.extend_from_slice(bytes);
        self
    }

    fn numbers(&mut self, numbers: &[f64]) -> &mut Self {
        self.0
            .extend(numbers.iter().flat_map(|number| number.to_le_bytes()));
        self
    }

    fn line(&mut self, points: &[[f64; 2]]) -> &mut Self {
        self.bytes(&(points.len() as u32).to_le_bytes())
            .numbers(points.as_flattened())
    }

    fn rings(&mut self, rings: &[Vec<[f64; 2]>]) -> &mut Self {
        self.bytes(&(rings.len() as u32).to_le_bytes());
        rings.iter().fold(self, |out, points| out.line(points))
    }
}

/// What is left to read.
pub(crate) struct Reader<'a>(pub &'a [u8]);

impl Reader<'_> {
    pub fn take<const N: usize>(&mut self) -> Option<[u8; N]> {
        let (head, rest) = self.0.split_first_chunk()?;
        self.0 = rest;
        Some(*head)
    }

    pub fn count(&mut self) -> Option<u32> {
        self.take().map(u32::from_le_bytes)
    }

    fn surface(&mut self) -> Option<Surface> {
        Surface::from_code(self.take::<1>()?[0])
    }

    fn numbers<const N: usize>(&mut self) -> Option<[f64; N]> {
        let mut numbers = [0.0; N];
        for number in &mut numbers {
            *number =
                Some(f64::from_le_bytes(self.take()?)).filter(|value| value.abs() <= LARGEST_M)?;
        }
        Some(numbers)
    }

    /// A width or a height.
    fn size(&mut self) -> Option<f64> {
        self.numbers()
            .map(|[size_m]| size_m)
            .filter(|size_m| *size_m > 0.0)
    }

    fn line(&mut self) -> Option<Vec<[f64; 2]>> {
        (0..self.count()?).map(|_| self.numbers()).collect()
    }

    fn rings(&mut self) -> Option<Vec<Vec<[f64; 2]>>> {
        (0..self.count()?).map(|_| self.line()).collect()
    }
}
