//! Dials: the numbers, switches, colours and choices of a world that a user may turn.

use super::{Argument, Refusal, State, World};
use crate::author::suggestion;
use crate::body::Colour;
use crate::formula::{Type, Value};

pub(crate) struct Dial {
    pub name: String,
    pub label: String,
    pub of: Type,
    /// None if it is optional.
    pub start: Value,
    /// The least and greatest value of a number.
    pub range: Option<[f64; 2]>,
    /// Whether it moves in whole steps.
    pub whole: bool,
    /// The heading that the page groups it under.
    pub under: Option<String>,
    /// The colours that the page offers first.
    pub swatches: Vec<Colour>,
}

impl Dial {
    /// What sets an optional dial back to none.
    pub const UNSET: &str = "none";
}

impl World {
    /// Those of these settings that its dials take.
    pub(crate) fn fitting_dials(&self, dials: &[(String, Argument)]) -> Vec<(String, Argument)> {
        let mut empty = Self::around_state(State::new(&self.rules, 0, 1), self.rules.clone());
        dials.iter().filter(|(name, value)| empty.set_dial(name, value).is_ok()).cloned().collect()
    }

    pub(super) fn set_dial(&mut self, name: &str, argument: &Argument) -> Result<(), Refusal> {
        let rules = self.rules.clone();
        let Some(index) = rules.dials.iter().position(|dial| dial.name == name) else {
            let hint = suggestion(name, rules.dials.iter().map(|dial| dial.name.as_str()));
            return Err(Refusal(format!("this world has no dial `{name}`{hint}")));
        };
        let dial = &rules.dials[index];
        let unsets = *argument == Argument::None
            || matches!(argument, Argument::Text(it) if it.trim().eq_ignore_ascii_case(Dial::UNSET));
        let value = if unsets && dial.start.is_none() {
            Value::NONE
        } else {
            let value = self.read_argument(argument, &dial.of, dial.range);
            let value = value.map_err(|why| Refusal(format!("dial `{name}`: {why}")))?;
            if dial.whole && dial.range.is_some() { value.raw().round().into() } else { value }
        };
        if std::mem::replace(&mut self.state.dials[index], value) == value {
            return Ok(());
        }
        for row in self.occupied().collect::<Vec<_>>() {
            self.revise_limits(row);
        }
        // A dial may set a range of steering, and so the height of the grid's strips.
        self.layers.iter_mut().for_each(|layer| layer.fresh = false);
        Ok(())
    }
}
