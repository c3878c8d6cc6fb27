//! A behaviour with its arguments and descriptors, as a scenario or the console gives it.

use cgf_terrain::Position;
use glam::DVec2;
use serde::{Deserialize, Serialize};

use crate::motion::Bounds;
use crate::text::words::quoted;

/// `BEHAVIOR [KEY=VALUE...]`. The values stay text until the behaviour's parameters give their types.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Assignment {
    /// The behaviour's name.
    pub(crate) behavior: String,
    /// Parameters and descriptors.
    pub(crate) pairs: Vec<(String, String)>,
    /// A crowd's area, for a behaviour that has a parameter `area` and is not given it.
    pub(crate) area: Option<Bounds>,
    /// A mission's descriptors, which its drills get too.
    pub(crate) descriptors: Vec<(String, String)>,
    /// Added to each position that it names, when a mission is handed down to a subunit.
    pub(crate) shift: DVec2,
}

impl Assignment {
    /// The parameter by which a mission says that it has a part for each role of a task force.
    pub(crate) const ROLES: &str = "by_roles";

    /// With no arguments.
    pub(crate) fn named(behavior: &str) -> Self {
        Self {
            behavior: behavior.to_owned(),
            pairs: Vec::new(),
            area: None,
            descriptors: Vec::new(),
            shift: DVec2::ZERO,
        }
    }

    /// Whether a task force is to give its subunits roles in this mission.
    pub(crate) fn has_roles(&self) -> bool {
        let mut pairs = self.pairs.iter();
        pairs.any(|(key, value)| key == Self::ROLES && value.eq_ignore_ascii_case("true"))
    }

    pub(crate) fn parse(text: &str) -> Result<Self, String> {
        Self::read(text, false)
    }

    /// As a mission is given: a value with no `KEY=` has an empty key.
    pub(crate) fn parse_loose(text: &str) -> Result<Self, String> {
        Self::read(text, true)
    }

    fn read(text: &str, loose: bool) -> Result<Self, String> {
        let text = text.trim();
        let (behavior, rest) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
        if behavior.is_empty() {
            return Err("the behaviour is missing".to_owned());
        }
        if behavior.contains('(') {
            return Err(
                "here arguments have no brackets: write `NAME KEY=VALUE KEY=VALUE`".to_owned(),
            );
        }
        Ok(Self {
            pairs: read_pairs(rest, loose)?,
            ..Self::named(behavior)
        })
    }
}

/// Reads `KEY=VALUE...`, up to a `#`. Quotes hold a value with spaces.
pub(crate) fn parse_pairs(text: &str) -> Result<Vec<(String, String)>, String> {
    read_pairs(text, false)
}

fn read_pairs(text: &str, loose: bool) -> Result<Vec<(String, String)>, String> {
    let (mut pairs, mut rest) = (Vec::new(), text.trim_start());
    while !rest.is_empty() && !rest.starts_with('#') {
        let pair = rest
            .split_once('=')
            .map(|(key, after)| (key.trim_end(), after.trim_start()));
        let pair = pair.filter(|(key, _)| !key.contains(char::is_whitespace));
        let Some((key, after)) = pair.or(loose.then_some(("", rest))) else {
            let word = rest.split_whitespace().next().unwrap_or(rest);
            return Err(format!("{} is not of the form KEY=VALUE", quoted(word)));
        };
        let (value, after) = match after.chars().next() {
            Some(quote @ ('"' | '\'')) => after[1..]
                .split_once(quote)
                .ok_or("a quote is not closed")?,
            _ => unquoted_value(after),
        };
        pairs.push((key.to_lowercase(), value.to_owned()));
        rest = after.trim_start();
    }
    Ok(pairs)
}

/// The first word, or the words of a position, and the text after that.
fn unquoted_value(text: &str) -> (&str, &str) {
    let first_words = |count: usize| {
        let skip_word = |rest: &str| {
            rest.trim_start()
                .trim_start_matches(|c: char| !c.is_whitespace())
                .len()
        };
        let end = (0..count).fold(0, |end, _| text.len() - skip_word(&text[end..]));
        text.split_at(end)
    };
    // Two plain numbers are two arguments, and `N1 E2` is two names.
    let is_unmistakable = |(value, _): &(&str, &str)| {
        let is_plain = |c: char| c.is_ascii_digit() || c.is_whitespace() || "+-.".contains(c);
        value.matches(|c: char| c.is_ascii_digit()).count() >= 5 && !value.chars().all(is_plain)
    };
    let position = Position::leading(text.split_whitespace()).map(|(_, count)| first_words(count));
    position
        .filter(is_unmistakable)
        .unwrap_or_else(|| first_words(1))
}
