//! Capitals and digits as strokes, so that a picture needs no font.

use crate::picture::{Colour, Picture};

/// Each line of a glyph is pairs of digits: 0 to 4 across, and 0 to 6 up.
const GLYPHS: &[(char, &str)] = &[
    ('A', "002640 1232"),
    ('B', "033342413000063645443303"),
    ('C', "4536160501103041"),
    ('D', "00062644422000"),
    ('E', "46060040 0333"),
    ('F', "460600 0333"),
    ('G', "45361605011030414323"),
    ('H', "0006 4046 0343"),
    ('I', "1030 2026 1636"),
    ('J', "4641301001"),
    ('K', "0006 460340"),
    ('L', "060040"),
    ('M', "0006234640"),
    ('N', "00064046"),
    ('O', "100105163645413010"),
    ('P', "00063645443303"),
    ('Q', "100105163645413010 2240"),
    ('R', "00063645443303 2340"),
    ('S', "453616050413334241301001"),
    ('T', "0646 2620"),
    ('U', "060110304146"),
    ('V', "062046"),
    ('W', "0610233046"),
    ('X', "0046 0640"),
    ('Y', "062346 2320"),
    ('Z', "06460040"),
    ('0', "100105163645413010"),
    ('1', "152620 1030"),
    ('2', "05163645440040"),
    ('3', "05163645443323 334241301001"),
    ('4', "30360242"),
    ('5', "460604344341301001"),
    ('6', "36160501103041423303"),
    ('7', "064610"),
    ('8', "13040516364544331302011030414233"),
    ('9', "10304145361605041343"),
    ('-', "1333"),
    ('_', "0040"),
    ('.', "2021"),
    (',', "2110"),
    (':', "2122 2425"),
    ('/', "0046"),
    ('(', "36242230"),
    (')', "16242210"),
    ('©', "100105163645413010 34141232"),
    (' ', ""),
];
const UNKNOWN: &str = "0006464000";
/// The pixels in a step of a glyph's grid, and from one glyph to the next.
const STEP: f64 = 1.45;
pub const ADVANCE: f64 = 6.0 * STEP;

/// Writes a line with a pale edge round it, from the left end of its baseline.
pub fn write(picture: &mut Picture, [x, y]: [f64; 2], text: &str, colour: Colour) {
    let (pixel_m, mut lines) = (picture.pixel_m(), Vec::<Vec<_>>::new());
    for (place, letter) in text.to_uppercase().chars().enumerate() {
        let glyph = GLYPHS.iter().find(|(known, _)| *known == letter);
        let point = |pair: &[u8; 2]| {
            let [across, up] = pair.map(|digit| f64::from(digit - b'0') * STEP);
            [
                x + (place as f64 * ADVANCE + across) * pixel_m,
                y + up * pixel_m,
            ]
        };
        let strokes = glyph.map_or(UNKNOWN, |(_, strokes)| strokes).split(' ');
        lines.extend(strokes.map(|it| it.as_bytes().as_chunks().0.iter().map(point).collect()));
    }
    for (colour, pixels) in [([245; 3], 3.6), (colour, 1.3)] {
        lines
            .iter()
            .for_each(|line| picture.line(line, colour, pixels));
    }
}
