//! Dials: the numbers, switches, colours and choices of a world that a user may turn.

use super::{Argument, Refusal, World};
use crate::world::{RefusalKind, WorldMut, argument};
use crate::{Simulation, motion};
use liveling_formula::{Colour, Type, Value, suggestion};
use std::sync::Arc;

pub struct Dial {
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

/// Those of these settings that a world's dials take. An edit may have renamed or narrowed one.
pub fn fitting(world: &World, dials: &[(String, Argument)]) -> Vec<(String, Argument)> {
    let mut empty = Simulation::empty(Arc::clone(&world.rules));
    let fits = |(name, value): &&(String, Argument)| set(&mut empty.write(), name, value).is_ok();
    dials.iter().filter(fits).cloned().collect()
}

pub(crate) fn set(world: &mut WorldMut, name: &str, argument: &Argument) -> Result<(), Refusal> {
    let rules = world.rules;
    let Some(index) = rules.dials.iter().position(|dial| dial.name == name) else {
        let hint = suggestion(name, rules.dials.iter().map(|dial| dial.name.as_str()));
        return Err(Refusal::new(
            RefusalKind::UnknownName,
            format!("this world has no dial `{name}`{hint}"),
        ));
    };
    let dial = &rules.dials[index];
    let unsets = *argument == Argument::None
        || matches!(argument, Argument::Text(it) if it.trim().eq_ignore_ascii_case(Dial::UNSET));
    let value = if unsets && dial.start.is_none() {
        Value::NONE
    } else {
        let value = argument::read_argument(world, argument, &dial.of, dial.range);
        let value = value
            .map_err(|why| Refusal::new(RefusalKind::Invalid, format!("dial `{name}`: {why}")))?;
        if dial.whole && dial.range.is_some() { value.raw().round().into() } else { value }
    };
    if std::mem::replace(&mut world.state.dials[index], value) == value {
        return Ok(());
    }
    for row in world.occupied().collect::<Vec<_>>() {
        motion::update_limits(world, row);
    }
    // A dial may set a range of steering, and so the height of the grid's strips.
    world.fresh_layers.fill(false);
    Ok(())
}
