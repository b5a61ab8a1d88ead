//! Tells a player why an action of theirs comes to nothing.

use super::{Input, Refusal, World, visitors};
use crate::eval::Scope;
use crate::world::RefusalKind;
use liveling_formula::{Expr, Occupant, Type, Value};

/// If an action's `when` does not hold, and it has no `refusal` to say so. A world accepts such an
/// input and does nothing, so a host asks this first.
pub fn unmet(world: &World, input: &Input) -> Option<Refusal> {
    let action = world.rules.open_action(&input.action).ok()?;
    let when = action.when.as_ref().filter(|when| action.refusal.is_none() && !when.rolls())?;
    let mut values = Vec::new();
    for (param, slot) in action.params.iter().zip(0..) {
        let given = input.given(&param.name);
        let value = given.map_or(Value::NONE, |given| world.value_of(given, &param.of));
        // A new text has no value until it is sent, and a wrong argument has a refusal of its own.
        let is_unknown =
            if param.of == Type::Text { when.reads_local(slot) } else { value.is_none() };
        if is_unknown && (given.is_some() || !param.optional) {
            return None;
        }
        values.push(param.admit(value));
    }
    let scope = match visitors::visitor(world, &input.visitor) {
        Some(id) => world.scope(id.row()),
        // One who has not joined is nowhere yet, and has no fields.
        None if when.any(&mut reads_asker) => return None,
        None => world.patch_scope(0),
    };
    let holds = Scope { locals: &values, ..scope }.holds(when);
    (!holds).then(|| input.refuse_as(RefusalKind::Declined, "that cannot be done just now"))
}

fn reads_asker(formula: &Expr) -> bool {
    match formula {
        Expr::Query(query) => query.within.is_some() && query.origin.is_none(),
        _ => matches!(formula, Expr::Me),
    }
}

/// A refusal with the labels that the page shows, in place of the names in the world's files.
pub fn for_a_player(world: &World, input: &Input, Refusal { text, .. }: &Refusal) -> String {
    let labelled = || {
        let action = world.rules.open_action(&input.action).ok()?;
        let why = text.strip_prefix(&format!("`{}`: ", action.name))?;
        let of_param = action.params.iter().find_map(|param| {
            let why = why.strip_prefix(&format!("`{}`: ", param.name))?;
            Some(match param.of {
                Type::Being(_) => format!("{}: choose someone else.", action.label),
                _ => format!("{}: {why}.", param.label.trim_end_matches(['?', ':'])),
            })
        });
        Some(of_param.unwrap_or_else(|| format!("{}: {why}.", action.label)))
    };
    labelled().unwrap_or_else(|| text.clone())
}
