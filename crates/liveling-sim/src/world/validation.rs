//! Finds what is wrong with an input before its time: all that does not depend on the moment.

use super::{Argument, Input, Refusal, Rules, WorldMut, dial, host, input, texts};
use crate::Simulation;
use liveling_formula::Type;
use std::sync::Arc;

/// Why a world of these rules would refuse an input whenever it came.
pub fn input_checker(rules: Arc<Rules>) -> impl FnMut(&Input) -> Result<(), Refusal> {
    let mut empty = Simulation::empty(rules);
    move |input| {
        let world = &mut empty.write();
        texts::clear(world);
        vet(world, input)
    }
}

impl Input {
    /// Whose ids they are is known only when the time comes.
    pub(super) fn vet_ids(&self, name: &str, ids: &[Argument]) -> Result<(), Refusal> {
        let is_id =
            |id: &Argument| matches!(*id, Argument::Number(it) if it >= 0.0 && it.fract() == 0.0);
        let why = || self.refuse(format!("`{name}`: expected the id of a being or thing"));
        ids.iter().all(is_id).then_some(()).ok_or_else(why)
    }
}

/// Reads an input as [`World::send`] does. This world has nobody in it, and never runs.
fn vet(world: &mut WorldMut, input: &Input) -> Result<(), Refusal> {
    input.check_sender()?;
    match input.action.as_str() {
        _ if input.starts_with_host() => return host::vet(world, input),
        "dial" => {
            input.takes_only(["name", "value"])?;
            return dial::set(world, input.text("name")?, input.needs("value")?);
        }
        "leave" => return input.takes_only([]),
        "clock" => return input::read_clock(world, input).map(drop),
        "join" => {
            input.takes_only(["at"])?;
            host::read_place(world, input, "at")?;
        }
        "move" => _ = input::read_move(world, input)?,
        name => {
            let rules = world.rules;
            let params = &rules.open_action(name)?.params;
            input.takes_only(params.iter().map(|param| param.name.as_str()))?;
            for param in params {
                match (&param.of, input.given(&param.name)) {
                    (Type::Being(_), Some(id)) => {
                        input.vet_ids(&param.name, std::slice::from_ref(id))?;
                    }
                    _ => _ = input::read_param(world, param, input)?,
                }
            }
        }
    }
    input.check_visitor()
}
