//! The ways in which people write a measures file's headings, units, numbers and sexes.

use super::known::{AGES, MASSES};
use super::{Measure, Sex};

/// What a column holds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Quantity {
    Sex,
    Age,
    Mass,
    Length(Measure),
}

/// The spellings of a unit, the shortest first, and its size in metres, kilograms or years.
type Unit = (&'static [&'static str], f64);

const INCH: f64 = 0.0254;
const LENGTHS: &[Unit] = &[
    (&["m", "metre", "metres", "meter", "meters"], 1.0),
    (&["cm", "centimetre", "centimetres", "centimeter", "centimeters"], 0.01),
    (&["mm", "millimetre", "millimetres", "millimeter", "millimeters"], 0.001),
    (&["in", "inch", "inches", "\"", "″"], INCH),
    (&["ft", "foot", "feet"], 12.0 * INCH),
];
const WEIGHTS: &[Unit] = &[
    (&["kg", "kgs", "kilogram", "kilograms"], 1.0),
    (&["g", "gram", "grams"], 0.001),
    (&["lb", "lbs", "pound", "pounds"], 0.453_592_37),
];
const TIMES: &[Unit] = &[(&["y", "yr", "yrs", "year", "years"], 1.0)];

const OTHER_NAMES: [(&str, Quantity); 4] = [
    ("gender", Quantity::Sex),
    ("weight", Quantity::Mass),
    ("height", Quantity::Length(Measure::Stature)),
    ("hipcircumference", Quantity::Length(Measure::ButtockCircumference)),
];

/// Lower case, with only the letters and digits.
fn squashed(text: &str) -> String {
    text.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

impl Quantity {
    pub fn all() -> impl Iterator<Item = Self> {
        [Self::Sex, Self::Age, Self::Mass].into_iter().chain(Measure::ALL.map(Self::Length))
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Sex => "sex",
            Self::Age => "age",
            Self::Mass => "mass",
            Self::Length(measure) => measure.name(),
        }
    }

    fn units(self) -> &'static [Unit] {
        match self {
            Self::Sex => &[],
            Self::Age => TIMES,
            Self::Mass => WEIGHTS,
            Self::Length(_) => LENGTHS,
        }
    }

    /// The size of the unit that is spelled so.
    pub fn unit(self, text: &str) -> Option<f64> {
        let text = text.trim_matches([' ', '(', ')', '[', ']', '.']).to_lowercase();
        self.units().iter().find(|unit| unit.0.contains(&text.as_str())).map(|unit| unit.1)
    }

    fn can_be(self, value: f64) -> bool {
        let (least, most) = match self {
            Self::Sex | Self::Age => AGES,
            Self::Mass => MASSES,
            Self::Length(measure) => measure.range(),
        };
        (least..=most).contains(&(value as f32))
    }

    /// Reads a heading such as `stature`, `Stature (mm)` or `mass_kg` into what it holds and its
    /// unit, if it names one. Any other heading gives nothing.
    pub fn heading(text: &str) -> Result<Option<(Self, Option<f64>)>, String> {
        let whole = squashed(text);
        if !whole.starts_with(char::is_alphabetic) {
            return Ok(None);
        }
        let names = Self::all().map(|quantity| (quantity.name(), quantity)).chain(OTHER_NAMES);
        let names = names.filter(|(name, _)| whole.starts_with(&name[..3]));
        let names = names.map(|(name, quantity)| (squashed(name), quantity));
        let bracketed = text.split_once(['(', '[']).map(|(before, _)| squashed(before));
        for (name, quantity) in names {
            let Some(rest) = whole.strip_prefix(&name) else { continue };
            let unit = quantity.unit(rest).or_else(|| quantity.unit(rest.strip_prefix("in")?));
            let has_brackets = bracketed.as_ref() == Some(&name);
            if unit.is_some() || rest.is_empty() || has_brackets && quantity == Self::Sex {
                return Ok(Some((quantity, unit)));
            } else if has_brackets {
                let units: Vec<_> = quantity.units().iter().map(|unit| unit.0[0]).collect();
                return Err(format!("the unit of `{text}` is not one of {}", units.join(", ")));
            }
        }
        Ok(None)
    }

    /// Reads a cell into metres, kilograms or years. A unit in the cell wins over its column's.
    pub fn value(self, cell: &str, column_unit: Option<f64>) -> Result<f32, String> {
        let name = self.name();
        let cell = cell.trim_start_matches(['\'', '=']).replace('−', "-");
        if let (Self::Length(_), Some(metres)) = (self, feet_and_inches(&cell)) {
            return Ok(metres as f32);
        }
        let digits = cell.trim_end_matches(|c: char| !c.is_ascii_digit());
        let unreadable = || format!("`{name}` is `{}`, which is not a number", shortened(&cell));
        let unit = match cell[digits.len()..].trim_matches([' ', '\u{a0}', '.', '"']) {
            "" if cell.ends_with('"') && !cell.starts_with('"') => self.unit("in"),
            "" => column_unit,
            word => Some(self.unit(word).ok_or_else(unreadable)?),
        };
        // The readings of 1,820 are a thousand times apart, so at most one of them is possible.
        let readings = readings(digits.trim_start_matches('"'));
        let possible = |size: f64| readings.iter().map(|n| n * size).find(|&n| self.can_be(n));
        if let Some(value) = possible(unit.unwrap_or(1.0)) {
            return Ok(value as f32);
        }
        let first = *readings.first().ok_or_else(unreadable)?;
        match self.units().iter().find(|other| unit.is_none() && possible(other.1).is_some()) {
            Some((spellings, _)) => Err(format!(
                "`{name}` is {digits} {}, which is impossible: if the column is in {1}, call it `{name}_{1}`",
                self.units()[0].0[0],
                spellings[0]
            )),
            None => Ok((first * unit.unwrap_or(1.0)) as f32),
        }
    }
}

/// A user's text, cut to a length that suits a message.
pub(super) fn shortened(text: &str) -> String {
    match text.char_indices().nth(40) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.into(),
    }
}

/// Reads `5' 9"` into metres.
fn feet_and_inches(cell: &str) -> Option<f64> {
    let (feet, inches) = cell.split_once(['\'', '′'])?;
    let feet = feet.trim().parse::<u8>().ok().filter(|feet| (3..=8).contains(feet))?;
    let inches = match inches.trim_matches([' ', '"', '″', '\'']) {
        "" => 0.0,
        inches => *readings(inches).first().filter(|inches| (0.0..12.0).contains(*inches))?,
    };
    Some((f64::from(feet) * 12.0 + inches) * INCH)
}

/// What a number could mean, with a point or a comma as its decimal mark and the other between
/// its thousands.
fn readings(digits: &str) -> Vec<f64> {
    let digits = digits.replace([' ', '\u{a0}', '\u{202f}', '\'', '’'], "");
    let read = |(decimal, grouping): (char, char)| {
        let (whole, fraction) = digits.split_once(decimal).unwrap_or((&digits, ""));
        let grouped = whole.split(grouping).skip(1).all(|group| group.len() == 3);
        let point = if fraction.is_empty() { "" } else { "." };
        let number = format!("{}{point}{fraction}", whole.replace(grouping, "")).parse::<f64>();
        number.ok().filter(|number| grouped && number.is_finite())
    };
    let marks = [('.', ','), (',', '.')];
    let marks = if digits.contains('.') { marks } else { [marks[1], marks[0]] };
    marks.into_iter().filter_map(read).collect()
}

/// Whether a cell says that it has no value.
pub(super) fn is_blank(cell: &str) -> bool {
    let marks = ["", "-", "–", "—", "?", "na", "n/a", "#n/a", "nan", "null", "none"];
    marks.iter().any(|mark| cell.eq_ignore_ascii_case(mark))
}

pub(super) fn sex(cell: &str) -> Result<Sex, String> {
    match squashed(cell).as_str() {
        "male" | "m" | "man" => Ok(Sex::Male),
        "female" | "f" | "woman" => Ok(Sex::Female),
        _ => Err(format!("`sex` is `{}`: write `male` or `female`", shortened(cell))),
    }
}
