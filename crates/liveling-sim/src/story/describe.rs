//! Values as a person reads them.

use crate::world::{Moment, World, privacy};
use liveling_formula::{Dims, Id, Type, Value, date_text, day_in_words};

/// With three significant figures, or as a whole number if it is larger.
pub fn number_text(number: f64, dims: Dims, flat: bool) -> String {
    let magnitude = if number == 0.0 { 0.0 } else { libm::log10(number.abs()).floor() };
    let digits = format!("{number:.*}", (2.0 - magnitude).clamp(0.0, 9.0) as usize);
    let digits = if digits.contains('.') {
        digits.trim_end_matches('0').trim_end_matches('.')
    } else {
        &digits
    };
    format!("{digits} {}", dims.unit(flat)).trim_end().into()
}

/// With a capital first, unless its first word has one further in, as "iPhone" does.
pub fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    if text.split(' ').next().is_some_and(|word| word.contains(char::is_uppercase)) {
        return text.into();
    }
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// In the largest unit of which there are at least two.
fn time_in_words(seconds: f64) -> Option<String> {
    let units = [("years", 31_557_600.0), ("days", 86_400.0), ("hours", 3600.0), ("minutes", 60.0)];
    let (unit, size) = units.into_iter().find(|(_, size)| seconds >= 2.0 * size)?;
    Some(format!("{:.0} {unit}", seconds / size))
}

impl World {
    pub fn describe(&self, value: Value, of: &Type) -> String {
        let flat = self.rules.flat;
        match of {
            _ if value.is_none() => "none".into(),
            Type::Number(dims) => number_text(value.raw(), *dims, flat),
            Type::Vector(dims) => {
                let parts = value
                    .point()
                    .into_iter()
                    .flat_map(|it| [Some(it.at.x), it.height, Some(it.at.y)]);
                let parts: Vec<_> =
                    parts.flatten().map(|part| number_text(part.into(), *dims, flat)).collect();
                format!("[{}]", parts.join(", "))
            }
            Type::Truth => if value.truth() { "yes" } else { "no" }.into(),
            Type::Colour => value.colour().to_string(),
            Type::Text | Type::Choice(_) => privacy::readable(self, value.symbol()).into(),
            Type::Date => date_text(value.raw() as i64),
            Type::Being(_) => value.id().and_then(|id| self.name_of(id)).unwrap_or("none".into()),
            Type::Handle => "running".into(),
            Type::Any => "none".into(),
        }
    }

    /// As [`Self::describe`], but a long time is rounded and a date is its local day.
    pub fn in_words(&self, value: Value, of: &Type) -> String {
        let words = match of {
            _ if value.is_none() => None,
            &Type::TIME => time_in_words(value.raw()),
            Type::Date => {
                Some(day_in_words(Moment { seconds: value.raw() as i64, ..self.moment() }.local()))
            }
            _ => None,
        };
        words.unwrap_or_else(|| self.describe(value, of))
    }

    /// For a sentence, in which one who has gone is still someone.
    pub(crate) fn in_sentence(&self, value: Value, of: &Type) -> String {
        match of {
            Type::Being(_) if let Some(id) = value.id() => self.called(id),
            _ => self.in_words(value, of),
        }
    }

    /// The name that sentences and the page give: an individual's `label`, unless it has been renamed.
    pub fn called(&self, id: Id) -> String {
        let name = self.name_of(id).unwrap_or("someone".into());
        let kind = self.row(id).map(|row| self.kind(row)).filter(|kind| kind.key == name);
        kind.and_then(|kind| kind.label.clone()).unwrap_or(name)
    }

    /// As in "a, b and c".
    pub(crate) fn describe_all(&self, values: &[Value], of: &Type) -> String {
        let names: Vec<_> = values.iter().map(|&value| self.in_sentence(value, of)).collect();
        match names.split_last() {
            None => "none".into(),
            Some((only, [])) => only.clone(),
            Some((last, others)) => format!("{} and {last}", others.join(", ")),
        }
    }
}
