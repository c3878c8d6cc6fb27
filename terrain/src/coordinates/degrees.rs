//! Latitude and longitude as maps, receivers and signals write them.

use super::geodetic::Geodetic;

/// The signs for degrees, minutes and seconds.
const MARKS: [char; 3] = ['°', '\'', '"'];

/// A part of the text.
#[derive(Clone, Copy)]
enum Token<'a> {
    /// Digits with any sign and point, and the index in [`MARKS`] of the sign that follows them.
    Number(&'a str, Option<usize>),
    /// `N`, `S`, `E` or `W`.
    Hemisphere(char),
    /// A comma or the like, between the two angles.
    Break,
}

/// Reads two angles from upper-case text. `None` if the text is not of that form.
pub(super) fn parse(text: &str) -> Option<Result<Geodetic, String>> {
    let text = tidy(text);
    let tokens = tokens(&text)?;
    let is_letter = |token: &Token| matches!(token, Token::Hemisphere(_));
    let [lat_deg, lon_deg] = match tokens.iter().any(is_letter) {
        true => with_hemispheres(&tokens)?,
        false => with_signs(&tokens)?,
    };
    Some(checked(lat_deg, lon_deg))
}

pub(super) fn checked(lat_deg: f64, lon_deg: f64) -> Result<Geodetic, String> {
    if lat_deg.abs() > 90.0 {
        Err("a latitude is at most 90 degrees".into())
    } else if lon_deg.abs() > 180.0 {
        Err("a longitude is at most 180 degrees".into())
    } else {
        Ok(Geodetic::new(lat_deg, lon_deg, 0.0))
    }
}

/// Puts plain signs for typographic ones. Where each angle has a letter or a degree sign, a comma
/// between digits is a decimal comma, and a hyphen parts degrees, minutes and seconds.
fn tidy(text: &str) -> String {
    let text = text
        .replace(['º', '˚'], "°")
        .replace(['′', '’', '‘', '´'], "'");
    let text = text.replace(['″', '”', '“'], "\"").replace("''", "\"");
    let has_letters = text.matches(['N', 'S', 'E', 'W']).count() == 2;
    let has_decimal_comma = !text.contains('.') && (has_letters || text.matches('°').count() == 2);
    let characters: Vec<_> = text.chars().collect();
    let is_digit = |at: usize| characters.get(at).is_some_and(char::is_ascii_digit);
    let plain = |(at, &character)| match character {
        ',' | '-' if !(is_digit(usize::wrapping_sub(at, 1)) && is_digit(at + 1)) => character,
        ',' if has_decimal_comma => '.',
        '-' if has_letters => ' ',
        _ => character,
    };
    characters.iter().enumerate().map(plain).collect()
}

fn tokens(mut text: &str) -> Option<Vec<Token<'_>>> {
    let mut tokens = Vec::new();
    while let Some(first) = text.chars().next() {
        let mut length = first.len_utf8();
        match first {
            '0'..='9' | '.' | '+' | '-' => {
                let rest = text[1..].trim_start_matches(|c: char| c.is_ascii_digit() || c == '.');
                length = text.len() - rest.len();
                tokens.push(Token::Number(&text[..length], None));
            }
            'N' | 'S' | 'E' | 'W' => tokens.push(Token::Hemisphere(first)),
            ',' | '/' => tokens.push(Token::Break),
            ' ' | ':' => {}
            _ => match tokens.last_mut()? {
                Token::Number(_, mark @ None) => {
                    *mark = Some(MARKS.iter().position(|it| *it == first)?);
                }
                _ => return None,
            },
        }
        text = &text[length..];
    }
    Some(tokens)
}

/// The letters stand both before, or both after, their numbers. Either angle may come first.
fn with_hemispheres(tokens: &[Token]) -> Option<[f64; 2]> {
    let letter = |token: &Token| match token {
        Token::Hemisphere(letter) => Some(*letter),
        _ => None,
    };
    let letters: Vec<_> = tokens.iter().filter_map(letter).collect();
    let parts: Vec<_> = tokens.split(|token| letter(token).is_some()).collect();
    let numbers = match parts[..] {
        [[], [first @ .., Token::Break] | first, second] => [first, second],
        [first, [Token::Break, second @ ..] | second, []] => [first, second],
        _ => return None,
    };
    let signed = |index: usize, degree_digits| {
        let angle_deg = angle(numbers[index], Some(degree_digits))?;
        let sign = if "SW".contains(letters[index]) {
            -1.0
        } else {
            1.0
        };
        angle_deg.is_sign_positive().then_some(sign * angle_deg)
    };
    match letters[..] {
        ['N' | 'S', 'E' | 'W'] => Some([signed(0, 2)?, signed(1, 3)?]),
        ['E' | 'W', 'N' | 'S'] => Some([signed(1, 2)?, signed(0, 3)?]),
        _ => None,
    }
}

/// The latitude comes first. With no degree sign, both numbers need a decimal point.
fn with_signs(tokens: &[Token]) -> Option<[f64; 2]> {
    let halves: Vec<_> = tokens
        .split(|token| matches!(token, Token::Break))
        .collect();
    let starts_angle = |token: &Token| match token {
        Token::Number(digits, None) => digits.contains('.'),
        Token::Number(_, mark) => *mark == Some(0),
        _ => false,
    };
    let (first, second) = match halves[..] {
        [first, second] if !second.is_empty() => (first, second),
        [both] | [both, []] => both.split_at(both.iter().rposition(starts_angle)?),
        _ => return None,
    };
    let is_degrees = starts_angle(first.first()?) && starts_angle(second.first()?);
    is_degrees.then_some([angle(first, None)?, angle(second, None)?])
}

/// Degrees, and then any minutes and seconds. If the degrees are known to have `degree_digits`,
/// all three may be run together, as in `0113036`.
fn angle(tokens: &[Token], degree_digits: Option<usize>) -> Option<f64> {
    let mut parts = Vec::new();
    for (index, token) in tokens.iter().enumerate() {
        match *token {
            Token::Number(digits, mark) if mark.is_none_or(|it| it == index) => parts.push(digits),
            _ => return None,
        }
    }
    if let ([Token::Number(digits, None)], Some(width)) = (tokens, degree_digits) {
        match digits
            .find('.')
            .unwrap_or(digits.len())
            .saturating_sub(width)
        {
            2 => parts = vec![&digits[..width], &digits[width..]],
            4 => {
                parts = vec![
                    &digits[..width],
                    &digits[width..width + 2],
                    &digits[width + 2..],
                ]
            }
            _ => {}
        }
    }
    let (_, leading) = parts.split_last()?;
    if leading.len() > 2 || leading.iter().any(|digits| digits.contains('.')) {
        return None;
    }
    let degrees: f64 = parts[0].parse().ok()?;
    let mut total_deg = degrees.abs();
    for (digits, per_degree) in parts[1..].iter().zip([60.0, 3600.0]) {
        let part = digits.parse().ok().filter(|it| (0.0..60.0).contains(it));
        total_deg += part.map(|part: f64| part / per_degree)?;
    }
    Some(total_deg.copysign(degrees))
}
