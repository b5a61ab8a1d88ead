//! Finds what is wrong with an input before its time: all that does not depend on the moment.

use super::{Argument, Input, Refusal, Rules, State, World};
use crate::formula::Type;
use std::sync::Arc;

/// Why a world of these rules would refuse an input whenever it came.
pub fn input_checker(rules: &Arc<Rules>) -> impl FnMut(&Input) -> Result<(), Refusal> + use<> {
    let mut empty = World::around_state(State::new(rules, 0, 1), rules.clone());
    move |input| {
        empty.state.texts.clear();
        empty.vet(input)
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

impl World {
    /// Reads an input as [`World::send`] does. This world has nobody in it, and never runs.
    fn vet(&mut self, input: &Input) -> Result<(), Refusal> {
        input.check_sender()?;
        match input.action.as_str() {
            _ if input.starts_with_host() => return self.vet_hosts(input),
            "dial" => {
                input.takes_only(["name", "value"])?;
                return self.set_dial(input.text("name")?, input.needs("value")?);
            }
            "leave" => return input.takes_only([]),
            "clock" => return self.read_clock(input).map(drop),
            "join" => {
                input.takes_only(["at"])?;
                self.read_place(input, "at")?;
            }
            "move" => _ = self.read_move(input)?,
            name => {
                let rules = self.rules.clone();
                let params = &rules.open_action(name)?.params;
                input.takes_only(params.iter().map(|param| param.name.as_str()))?;
                for param in params {
                    match (&param.of, input.given(&param.name)) {
                        (Type::Being(_), Some(id)) => {
                            input.vet_ids(&param.name, std::slice::from_ref(id))?;
                        }
                        _ => _ = self.read_param(param, input)?,
                    }
                }
            }
        }
        input.check_visitor()
    }
}
