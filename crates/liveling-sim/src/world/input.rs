//! Inputs: the only way to change a world from outside.

use super::RefusalKind::{self, Declined, Forbidden, Full, Invalid, UnknownName};
use super::{Argument, Moment, Refusal, Rules};
use crate::eval::Scope;
use crate::mind::{ActionParam, ActionPlan, activity, background, overload};
use crate::motion::Goal;
use crate::space::nearby::{self, GridUse};
use crate::story::sifting;
use crate::world::{
    WorldMut, argument, corrections, dial, host, population, privacy, texts, visitors,
};
use glam::Vec2;
use liveling_formula::{Dims, HOST, Id, Occupant, Type, Value, suggestion};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::fmt;

/// The actions that every world has.
pub const BUILT_IN_ACTIONS: [&str; 5] = ["join", "move", "leave", "dial", "clock"];

/// What came of an input that was accepted.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Receipt {
    /// The being or thing that [`Input::add`] made, or the visitor of a `join`.
    pub id: Option<Id>,
}

impl Receipt {
    pub(super) fn of(id: Id) -> Self {
        Self { id: Some(id) }
    }
}

/// One thing that a visitor or a host does. In JSON its arguments stand beside `action`.
///
/// | `action` | Arguments |
/// |---|---|
/// | `join` | `at`, a point, if not where the kind `visitor` says |
/// | `move` | `direction`, and `pace`: 0 stands, 1 walks, 2 runs |
/// | `leave` | |
/// | one of the world's own | those it declares |
///
/// A visitor who acts without having joined joins first. One who has left comes back as the same
/// being.
///
/// The rest are the host's, and are refused if they name a visitor. Those are [`dial`](Self::dial) and
/// [`clock`](Self::clock), and these, whose `action` starts with `host.`: [`add`](Self::add),
/// [`remove`](Self::remove), [`set`](Self::set), [`emit`](Self::emit), [`put`](Self::put),
/// [`report`](Self::report), [`release`](Self::release), [`sight`](Self::sight), [`skip`](Self::skip) and
/// [`finish`](Self::finish).
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Input {
    /// Who does it, by any name that tells them from the others. Empty for the host.
    /// If it starts with `anonymous:`, they are called by a number instead, as in `Visitor 3`.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub visitor: String,
    /// What they do.
    pub action: String,
    /// By name.
    #[serde(flatten)]
    pub arguments: BTreeMap<String, Argument>,
}

impl Input {
    /// An action with no arguments yet.
    pub fn new(visitor: &str, action: &str) -> Self {
        Self { visitor: visitor.into(), action: action.into(), arguments: BTreeMap::new() }
    }

    /// Sets a dial.
    pub fn dial(name: &str, value: impl Into<Argument>) -> Self {
        Self::new("", "dial").with("name", name).with("value", value)
    }

    /// Adds an argument.
    #[must_use]
    pub fn with(mut self, name: &str, value: impl Into<Argument>) -> Self {
        self.arguments.insert(name.into(), value.into());
        self
    }

    pub(super) fn starts_with_host(&self) -> bool {
        self.action.split_once('.').is_some_and(|(first, _)| first == HOST)
    }

    /// A page can only speak as its visitor, so this keeps a host's inputs from every page.
    pub(crate) fn check_sender(&self) -> Result<(), Refusal> {
        let is_hosts = self.starts_with_host() || ["dial", "clock"].contains(&&*self.action);
        if is_hosts && !self.visitor.is_empty() {
            return Err(
                self.refuse_as(Forbidden, "only the host can send this, so it takes no `visitor`")
            );
        }
        Ok(())
    }

    pub(super) fn refuse(&self, why: impl fmt::Display) -> Refusal {
        self.refuse_as(Invalid, why)
    }

    pub(super) fn refuse_as(&self, kind: RefusalKind, why: impl fmt::Display) -> Refusal {
        Refusal::new(kind, format!("`{}`: {why}", self.action))
    }

    pub(super) fn takes_only<'a>(
        &self,
        known: impl IntoIterator<Item = &'a str> + Clone,
    ) -> Result<(), Refusal> {
        let is_extra = |name: &&String| !known.clone().into_iter().any(|known| known == *name);
        let Some(extra) = self.arguments.keys().find(is_extra) else { return Ok(()) };
        Err(self.refuse(format!("it takes no argument `{extra}`{}", suggestion(extra, known))))
    }

    /// An optional argument.
    pub(super) fn given(&self, name: &str) -> Option<&Argument> {
        self.arguments.get(name).filter(|given| !matches!(given, Argument::None))
    }

    pub(super) fn needs(&self, name: &str) -> Result<&Argument, Refusal> {
        self.arguments.get(name).ok_or_else(|| self.lacks(name))
    }

    pub(super) fn lacks(&self, name: &str) -> Refusal {
        self.refuse(format!("it needs `{name}`"))
    }

    pub(super) fn text(&self, name: &str) -> Result<&str, Refusal> {
        match self.needs(name)? {
            Argument::Text(text) => Ok(text),
            _ => Err(self.refuse(format!("`{name}` must be text"))),
        }
    }
}

impl Rules {
    /// The world's own action of this name, if visitors may take it.
    pub(super) fn open_action(&self, name: &str) -> Result<&ActionPlan, Refusal> {
        let open = || self.actions.iter().filter(|action| action.who.contains(self.visitor));
        open().find(|action| action.name == name).ok_or_else(|| {
            let names = open().map(|action| action.name.as_str()).chain(BUILT_IN_ACTIONS);
            Refusal::new(
                UnknownName,
                format!("this world has no action `{name}`{}", suggestion(name, names)),
            )
        })
    }
}

/// Applies an input. A world's own action takes effect in the next step, unless it says
/// `at_once`, and so do the rules that any input sets off.
///
/// # Errors
///
/// If the action is unknown, or an argument is missing, of the wrong type or unit, out of range
/// or the id of someone who has gone. The world's state is then as it was.
pub fn send(world: &mut WorldMut, input: &Input) -> Result<Receipt, Refusal> {
    input.check_sender()?;
    world.event_log.open();
    if input.action == host::REPORT {
        // There may be one for every being, and none needs the grid.
        return host::apply(world, input);
    }
    // There may be thousands of these in a row, and each would put the grid out of date.
    match host::RELOCATIONS.contains(&&*input.action) {
        true => nearby::defer(world, GridUse::Never),
        false => nearby::rebuild(world),
    }
    let outcome = texts::with_new_texts(world, |world| apply(world, input));
    activity::apply_requests(world);
    sifting::sift(world);
    population::recycle_rows(world);
    nearby::defer(world, GridUse::IfFresh);
    outcome
}

/// An optional argument of this type.
pub(crate) fn read_named(
    world: &mut WorldMut,
    input: &Input,
    name: &str,
    of: &Type,
    range: Option<[f64; 2]>,
) -> Result<Option<Value>, Refusal> {
    let value = input.given(name).map(|given| argument::read_argument(world, given, of, range));
    value.transpose().map_err(|why| input.refuse(format!("`{name}`: {why}")))
}

fn apply(world: &mut WorldMut, input: &Input) -> Result<Receipt, Refusal> {
    match input.action.as_str() {
        _ if input.starts_with_host() => return host::apply(world, input),
        "dial" => {
            input.takes_only(["name", "value"])?;
            dial::set(world, input.text("name")?, input.needs("value")?)?;
        }
        "clock" => {
            let (date, away) = read_clock(world, input)?;
            corrections::set_clock(world, date, away);
        }
        "join" => {
            input.takes_only(["at"])?;
            let place = host::read_place(world, input, "at")?;
            let row = visitors::join(world, input, place.map(|it| world.point_at(it)))?;
            return Ok(Receipt::of(world.id(row)));
        }
        "leave" => {
            input.takes_only([])?;
            visitors::leave(world, &input.visitor);
        }
        "move" => {
            let (direction, pace) = read_move(world, input)?;
            let row = visitors::join(world, input, None)?;
            let walk = world.kind(row).mover.walk;
            let intent = &mut world.state.motion.intent[row];
            intent.goal = direction.map_or(Goal::Stand, Goal::Along);
            intent.pace = walk * pace.min(1.0) + (1.0 - walk) * (pace - 1.0).max(0.0);
        }
        name => take_action(world, world.rules.open_action(name)?, input)?,
    }
    Ok(Receipt::default())
}

/// The date, and whether the world was away until then.
pub(crate) fn read_clock(world: &mut WorldMut, input: &Input) -> Result<(Moment, bool), Refusal> {
    input.takes_only(["date", "away"])?;
    let date = match input.needs("date")? {
        Argument::Text(date) => date.as_str(),
        _ => "",
    };
    let date = date.parse().map_err(|why| input.refuse(format!("`date`: {why}")))?;
    let away = read_named(world, input, "away", &Type::Truth, None)?;
    Ok((date, away.is_none_or(Value::truth)))
}

/// The direction and the pace.
pub(crate) fn read_move(
    world: &mut WorldMut,
    input: &Input,
) -> Result<(Option<Vec2>, f32), Refusal> {
    input.takes_only(["direction", "pace"])?;
    let direction = read_named(world, input, "direction", &Type::Vector(Dims::PLAIN), None)?;
    let direction = direction.and_then(Value::vector).and_then(Vec2::try_normalize);
    let pace = read_named(world, input, "pace", &Type::PLAIN, Some([0.0, 2.0]))?;
    Ok((direction, pace.map_or(1.0, Value::single)))
}

/// Reads an action's arguments, and refuses it if it has a `refusal` that applies.
pub(crate) fn accept_arguments(
    world: &mut WorldMut,
    action: &ActionPlan,
    input: &Input,
) -> Result<Vec<Value>, Refusal> {
    input.takes_only(action.params.iter().map(|param| param.name.as_str()))?;
    let values = action.params.iter().map(|param| read_param(world, param, input));
    let values = values.collect::<Result<Vec<_>, _>>()?;
    if let Some((when, refusal)) = action.when.as_ref().zip(action.refusal) {
        let visitor = visitors::visitor(world, &input.visitor);
        let scope = visitor.map_or_else(|| world.patch_scope(0), |id| world.scope(id.row()));
        let scope = Scope { locals: &values, ..scope };
        if !scope.holds(when) {
            return Err(Refusal::new(
                Declined,
                world.rules.templates[refusal.0 as usize].say(&scope),
            ));
        }
    }
    Ok(values)
}

fn take_action(world: &mut WorldMut, action: &ActionPlan, input: &Input) -> Result<(), Refusal> {
    let values = accept_arguments(world, action, input)?;
    if !overload::has_room(world) {
        return Err(input.refuse_as(Full, "too many steps are already running"));
    }
    let row = visitors::join(world, input, None)?;
    background::spawn(world, row, action.program, &values, world.now());
    world.welcome = None;
    privacy::note_public_texts(world, action, &values);
    if action.at_once {
        nearby::rebuild(world);
        background::react(world);
    }
    Ok(())
}

pub(crate) fn read_param(
    world: &mut WorldMut,
    param: &ActionParam,
    input: &Input,
) -> Result<Value, Refusal> {
    let refuse = |why: String| input.refuse(format!("`{}`: {why}", param.name));
    if param.optional && input.given(&param.name).is_none() {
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
    Ok(param.admit(argument::read_argument(world, given, &param.of, param.range).map_err(refuse)?))
}
