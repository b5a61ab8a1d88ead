//! Inputs: the only way to change a world from outside.

use super::{Id, Row, World};
use crate::author::{constant, suggestion};
use crate::body::Colour;
use crate::formula::{Scope, Type, Value};
use crate::mind::{Action, ActionParam, JOIN, LEAVE};
use crate::motion::Goal;
use glam::Vec2;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::fmt;

const LONGEST_VISITOR: usize = 64;
const MOST_VISITORS: usize = 1000;

/// Why a world did not accept something. It is unchanged.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Refusal(pub(crate) String);

impl fmt::Display for Refusal {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.0)
    }
}

impl std::error::Error for Refusal {}

/// A value from outside the world. Its meaning follows from the type that is expected.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(untagged))]
#[serde(untagged, expecting = "an argument is true, false, a number, a text or a list of numbers")]
pub enum Argument {
    /// True or false.
    Switch(bool),
    /// A number in base units, or the id of a being.
    Number(f64),
    /// Text, a choice, a colour, or a number with its unit.
    Text(String),
    /// A point or a direction: `[x, y, z]`, or two numbers along the ground.
    Vector(Vec<f64>),
}

/// One thing that a visitor or a host does. In JSON its arguments stand beside `action`.
///
/// | `action` | Arguments |
/// |---|---|
/// | `join` | `at`, a point, if not where the kind `visitor` says |
/// | `move` | `direction`, and `pace`: 0 stands, 1 walks, 2 runs |
/// | `leave` | |
/// | `dial` | `name` and `value`. It needs no visitor |
/// | `clock` | `date`, as a [`Moment`](super::Moment) is written, and `away`, which is true if left out. It needs no visitor |
/// | one of the world's own | those it declares |
///
/// A visitor who acts without having joined joins first.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Input {
    /// Who does it, by any name that tells them from the others.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub visitor: String,
    /// What they do.
    pub action: String,
    /// By name.
    #[serde(flatten)]
    pub arguments: BTreeMap<String, Argument>,
}

impl Input {
    /// The actions that every world has.
    pub(crate) const BUILT_IN: [&str; 5] = ["join", "move", "leave", "dial", "clock"];

    /// An action with no arguments yet.
    pub fn new(visitor: &str, action: &str) -> Self {
        Self { visitor: visitor.into(), action: action.into(), arguments: BTreeMap::new() }
    }

    /// Sets a dial.
    pub fn dial(name: &str, value: Argument) -> Self {
        Self::new("", "dial").with("name", Argument::Text(name.into())).with("value", value)
    }

    /// Adds an argument.
    #[must_use]
    pub fn with(mut self, name: &str, value: Argument) -> Self {
        self.arguments.insert(name.into(), value);
        self
    }

    fn refuse(&self, why: impl fmt::Display) -> Refusal {
        Refusal(format!("`{}`: {why}", self.action))
    }

    fn takes_only(&self, known: &[&str]) -> Result<(), Refusal> {
        let Some(extra) = self.arguments.keys().find(|name| !known.contains(&name.as_str())) else {
            return Ok(());
        };
        let hint = suggestion(extra, known.iter().copied());
        Err(self.refuse(format!("it takes no argument `{extra}`{hint}")))
    }

    fn needs(&self, name: &str) -> Result<&Argument, Refusal> {
        self.arguments.get(name).ok_or_else(|| self.refuse(format!("it needs `{name}`")))
    }
}

impl World {
    /// Applies an input. An action takes effect in the next step, unless it says `at_once`.
    pub fn send(&mut self, input: &Input) -> Result<(), Refusal> {
        self.chronicle.open();
        let outcome = self.with_new_texts(|world| world.apply(input));
        self.settle();
        self.sift();
        self.recycle();
        self.sense();
        outcome
    }

    /// The being of a visitor who has joined.
    pub fn visitor(&self, name: &str) -> Option<Id> {
        self.state.visitors.iter().find(|visitor| visitor.0 == name).map(|visitor| visitor.1)
    }

    /// The names of the visitors who have joined.
    pub fn visitors(&self) -> impl Iterator<Item = &str> {
        self.state.visitors.iter().map(|visitor| visitor.0.as_str())
    }

    fn apply(&mut self, input: &Input) -> Result<(), Refusal> {
        let read = |world: &mut Self, name: &str, of: &Type, range| {
            let value =
                input.arguments.get(name).map(|given| world.read_argument(given, of, range));
            value.transpose().map_err(|why| input.refuse(format!("`{name}`: {why}")))
        };
        match input.action.as_str() {
            "dial" => {
                input.takes_only(&["name", "value"])?;
                let Argument::Text(name) = input.needs("name")? else {
                    return Err(input.refuse("`name` must be text"));
                };
                self.set_dial(name, input.needs("value")?)?;
            }
            "clock" => {
                input.takes_only(&["date", "away"])?;
                let date = match input.needs("date")? {
                    Argument::Text(date) => date.as_str(),
                    _ => "",
                };
                let date = date.parse().map_err(|why| input.refuse(format!("`date`: {why}")))?;
                let away = read(self, "away", &Type::Truth, None)?;
                self.set_clock(date, away.is_none_or(Value::truth));
            }
            "join" => {
                input.takes_only(&["at"])?;
                let at = read(self, "at", &Type::POINT, None)?;
                let (at, new) =
                    (at.and_then(Value::vector), self.visitor(&input.visitor).is_none());
                let row = self.admit(input, at)?;
                if let Some((at, Argument::Vector(parts))) = at.zip(input.arguments.get("at"))
                    && let (&[_, height, _], true) = (&parts[..], new)
                {
                    self.move_to_floor(row, at, height as f32);
                }
            }
            "leave" => {
                input.takes_only(&[])?;
                // Neither an action that was accepted since the last step, nor the visitor's own
                // reactions to leaving, may be lost with them.
                self.react();
                if let Some(id) = self.visitor(&input.visitor) {
                    self.emit(LEAVE, &[id], None, &[]);
                    self.react();
                    self.remove(id);
                }
            }
            "move" => {
                input.takes_only(&["direction", "pace"])?;
                let direction = read(self, "direction", &Type::POINT, None)?;
                let direction = direction.and_then(Value::vector).and_then(Vec2::try_normalize);
                let pace =
                    read(self, "pace", &Type::PLAIN, Some([0.0, 2.0]))?.map_or(1.0, Value::single);
                let row = self.admit(input, None)?;
                let walk = self.kind(row).mover.walk;
                let intent = &mut self.state.motion.intent[row];
                intent.goal = direction.map_or(Goal::Stand, Goal::Along);
                intent.pace = walk * pace.min(1.0) + (1.0 - walk) * (pace - 1.0).max(0.0);
            }
            name => {
                let rules = self.rules.clone();
                let open =
                    || rules.actions.iter().filter(|action| action.who.contains(rules.visitor));
                let Some(action) = open().find(|action| action.name == name) else {
                    let names = open().map(|action| action.name.as_str()).chain(Input::BUILT_IN);
                    let hint = suggestion(name, names);
                    return Err(Refusal(format!("this world has no action `{name}`{hint}")));
                };
                self.take_action(action, input)?;
            }
        }
        Ok(())
    }

    fn take_action(&mut self, action: &Action, input: &Input) -> Result<(), Refusal> {
        input.takes_only(&action.params.iter().map(|p| p.name.as_str()).collect::<Vec<_>>())?;
        let values = action.params.iter().map(|param| self.read_param(param, input));
        let values = values.collect::<Result<Vec<_>, _>>()?;
        if let Some((when, refusal)) = &action.gate {
            let visitor = self.visitor(&input.visitor);
            let scope = visitor.map_or_else(|| self.patch_scope(0), |id| self.scope(id.row()));
            let scope = Scope { locals: &values, ..scope };
            if !scope.holds(when) {
                return Err(Refusal(self.rules.tellings[refusal.0 as usize].say(&scope)));
            }
        }
        if !self.has_room_for_errand() {
            return Err(input.refuse("too many steps are already running"));
        }
        let row = self.admit(input, None)?;
        self.send_on_errand(row, action.program, &values, self.now());
        self.welcome = None;
        if action.at_once {
            self.sense();
            self.react();
        }
        Ok(())
    }

    fn read_param(&mut self, param: &ActionParam, input: &Input) -> Result<Value, Refusal> {
        let refuse = |why: String| input.refuse(format!("`{}`: {why}", param.name));
        if param.optional && !input.arguments.contains_key(&param.name) {
            return Ok(Value::NONE);
        }
        let given = input.needs(&param.name)?;
        if let (Argument::Text(text), Type::Text) = (given, &param.of) {
            let (length, longest) = (text.chars().count(), param.longest);
            if length > longest {
                return Err(refuse(format!("it takes at most {longest} characters, not {length}")));
            }
            if text.trim().is_empty() {
                return if param.optional {
                    Ok(Value::NONE)
                } else {
                    Err(refuse("it is blank".into()))
                };
            }
        }
        Ok(param.admit(self.read_argument(given, &param.of, param.range).map_err(refuse)?))
    }

    /// The visitor's row, after they have joined if they had not.
    fn admit(&mut self, input: &Input, at: Option<Vec2>) -> Result<Row, Refusal> {
        if let Some(id) = self.visitor(&input.visitor) {
            return Ok(id.row());
        }
        if !(1..=LONGEST_VISITOR).contains(&input.visitor.chars().count()) {
            return Err(
                input.refuse(format!("`visitor` must be 1 to {LONGEST_VISITOR} characters"))
            );
        }
        if self.state.visitors.len() >= MOST_VISITORS {
            return Err(input.refuse(format!("a world holds at most {MOST_VISITORS} visitors")));
        }
        let patch = at.map_or(0, |at| self.land.patch_at(at));
        let id = self.create(self.rules.visitor, patch, at, &[]);
        let id = id.ok_or_else(|| input.refuse("the world is full"))?;
        self.state.visitors.push((input.visitor.clone(), id));
        self.emit(JOIN, &[id], None, &[]);
        Ok(id.row())
    }

    pub(super) fn read_argument(
        &mut self,
        argument: &Argument,
        of: &Type,
        range: Option<[f64; 2]>,
    ) -> Result<Value, String> {
        let flat = self.rules.flat;
        let value = match (argument, of) {
            (Argument::Switch(truth), Type::Truth) => Some((*truth).into()),
            (Argument::Number(number), Type::Number(_) | Type::Date) => Some((*number).into()),
            (Argument::Number(number), Type::Being(kinds)) => {
                let id = Id::from_number(*number as u64);
                let there = self.row(id).is_some_and(|row| self.is(row, *kinds));
                if !there || id.number() as f64 != *number {
                    return Err(format!("nothing of the right kind has the id {number}"));
                }
                Some(id.into())
            }
            (Argument::Vector(parts), Type::Vector(_)) => match parts[..] {
                [x, y] => Some((x, y)),
                [x, y, z] => Some((x, if flat { y } else { z })),
                _ => None,
            }
            .map(|(x, y)| Vec2::new(x as f32, y as f32).into()),
            (Argument::Text(text), Type::Text) => Some(self.intern(text).into()),
            (Argument::Text(text), Type::Choice(words)) => {
                let word = words.iter().find(|word| word.eq_ignore_ascii_case(text.trim()));
                word.and_then(|word| self.rules.symbols.get(word)).map(|&symbol| symbol.into())
            }
            (Argument::Text(text), Type::Colour) => Colour::parse(text.trim()).map(Value::from),
            (Argument::Text(text), Type::Number(_) | Type::Truth) => constant(text, of, flat),
            _ => None,
        };
        let Some(value) = value.filter(|value| !value.is_none()) else {
            return Err(format!("expected {}", of.name(flat)));
        };
        match range {
            Some([low, high]) if !(low..=high).contains(&value.raw()) => {
                let [low, high, given] =
                    [low.into(), high.into(), value].map(|v| self.describe(v, of));
                Err(format!("it goes from {low} to {high}, not to {given}"))
            }
            _ => Ok(value),
        }
    }
}
