//! What a guest may read and do. Members of the `kept` kinds are private unless a world says
//! otherwise, and so is whatever was typed for them.
//!
//! A host [veils](crate::internal::WorldExt::veil) the world while it puts anything into words for a
//! guest. Every text passes through [`World::readable`], so no panel has to know of this.

use super::{Input, Refusal, Rules, World};
use crate::mind::{ActionParam, ActionPlan, Assignable, InstantStep, ProgramId, Step};
use crate::space::nearby;
use crate::world::{RefusalKind, WorldMut, input, texts};
use liveling_formula::{Expr, FieldId, Group, Id, Row, Symbol, Type, Value};
use std::collections::BTreeSet;

/// What a guest reads in the place of something private.
pub(crate) const WITHHELD: &str = "…";
/// What a guest is told of something that is not theirs to do.
pub const OWNERS_ONLY: &str = "Only the world's owner can do that.";

/// No part of the state: it changes what is told, and never what happens.
#[derive(Default)]
pub(super) struct GuestFilter {
    is_guest: bool,
    /// Typed texts that were given to an action that writes nothing private.
    pub aired: BTreeSet<Symbol>,
}

impl Rules {
    /// Whether only private kinds have this field.
    fn is_private_field(&self, field: FieldId) -> bool {
        let has_it = |at: usize| self.kinds[at].fields[field.index()].is_some();
        let private = self.persistence.private.iter().filter(|kind| has_it(kind.index())).count();
        private > 0 && private == (0..self.kinds.len()).filter(|&at| has_it(at)).count()
    }

    /// Whether an action's arguments may end up in something private.
    fn confides(&self, action: &ActionPlan) -> bool {
        let private = self.persistence.private;
        let takes_one = |of: &Type| matches!(of, Type::Being(kinds) if kinds.overlaps(private));
        !private.is_empty()
            && (action.params.iter().any(|param| takes_one(&param.of))
                || self.runs_private(action.program, &mut Vec::new()))
    }

    /// `seen` are the programs that have been looked at, since actions may perform one another.
    fn runs_private(&self, program: ProgramId, seen: &mut Vec<usize>) -> bool {
        if seen.contains(&program.index()) {
            return false;
        }
        seen.push(program.index());
        self.writes_private(&self.programs[program.index()].steps, seen)
    }

    fn writes_private(&self, step: &Step, seen: &mut Vec<usize>) -> bool {
        let mut any = |steps: &[Step]| steps.iter().any(|step| self.writes_private(step, seen));
        match step {
            Step::Sequence { steps, .. } | Step::Together { steps, .. } => any(steps),
            Step::If { branches, .. } => any(&branches[..]),
            Step::Repeat { body, .. } => self.writes_private(body, seen),
            Step::InstantStep(InstantStep::Spawn { kind, .. }) => {
                self.persistence.private.contains(*kind)
            }
            Step::InstantStep(
                InstantStep::Set(Assignable::Field(_, field), _)
                | InstantStep::Include(_, field, _),
            ) => self.is_private_field(*field),
            Step::InstantStep(InstantStep::Start(program, _)) => self.runs_private(*program, seen),
            Step::InstantStep(InstantStep::Act(action, _)) => {
                self.runs_private(self.actions[*action].program, seen)
            }
            _ => false,
        }
    }
}

pub fn set_guest_reading(world: &mut World, is_guest: bool) {
    world.guest_filter.is_guest = is_guest;
}

/// Whether a guest is reading, and this world has anything to keep from them.
pub fn has_secrets(world: &World) -> bool {
    world.guest_filter.is_guest && !world.rules.persistence.private.is_empty()
}

/// Whether the reader may know no more of this one than its body shows.
pub fn withholds(world: &World, id: Id) -> bool {
    let is_private = |row: Row| world.is(row, world.rules.persistence.private);
    has_secrets(world) && world.row(id).is_some_and(is_private)
}

/// Whether the reader may not have the value of this formula.
pub fn withholds_formula(world: &World, formula: &Expr) -> bool {
    has_secrets(world)
        && formula.any(&mut |part| match part {
            Expr::Field(_, field) => world.rules.is_private_field(*field),
            Expr::Query(query) => withholds_group(world, &query.group),
            _ => false,
        })
}

/// Likewise for the members of a group.
pub(crate) fn withholds_group(world: &World, group: &Group) -> bool {
    has_secrets(world)
        && matches!(group, Group::List(_, field) if world.rules.is_private_field(*field))
}

/// Whether this event is of an action whose arguments the reader may not have.
pub(crate) fn withholds_arguments(world: &World, event: &str) -> bool {
    let mut actions = world.rules.actions.iter();
    has_secrets(world) && actions.any(|it| it.name == event && world.rules.confides(it))
}

/// Whether the reader may do this action.
pub fn offers(world: &World, action: &ActionPlan) -> bool {
    !world.guest_filter.is_guest || action.guests.unwrap_or(action.confirm.is_none())
}

/// A text, as the reader may have it.
pub(crate) fn readable(world: &World, symbol: Symbol) -> &str {
    if world.guest_filter.is_guest && is_secret(world, symbol) {
        WITHHELD
    } else {
        world.text(symbol)
    }
}

/// A typed text is secret wherever it has been copied to while something private holds it. One
/// that nothing holds may be on its way there or just have left, so it is secret unless aired.
pub(crate) fn is_secret(world: &World, symbol: Symbol) -> bool {
    let (rules, value) = (&world.rules, Value::from(symbol));
    if rules.persistence.private.is_empty() || symbol.index() < rules.texts.len() {
        return false;
    }
    let columns = rules.fields.iter().zip(&world.state.fields);
    let texts: Vec<_> = columns.filter(|(field, _)| field.of == Type::Text).collect();
    let holds = |row: Row| {
        texts
            .iter()
            .any(|(it, column)| column.of(row)[usize::from(it.most.is_some())..].contains(&value))
    };
    world.rows_of(rules.persistence.private).any(holds)
        || !(world.guest_filter.aired.contains(&symbol)
            || world.state.dials.contains(&value)
            || world.occupied().any(holds))
}

/// Notes the texts that an action has been given.
pub(crate) fn note_public_texts(world: &mut WorldMut, action: &ActionPlan, values: &[Value]) {
    let given = action.params.iter().zip(values);
    let mut texts = given.filter(|(param, _)| param.of == Type::Text).peekable();
    if texts.peek().is_some() && !world.rules.confides(action) {
        world.guest_filter.aired.extend(texts.map(|(_, value)| value.symbol()));
    }
}

/// Why the reader may not send this input, in words that they may read. It changes nothing.
pub fn guest_refusal(world: &mut WorldMut, input: &Input) -> Option<Refusal> {
    let rules = world.rules;
    let action = rules.actions.iter().find(|action| action.name == input.action)?;
    if !offers(world, action) {
        return Some(Refusal::new(RefusalKind::Forbidden, OWNERS_ONLY));
    }
    if !has_secrets(world) || !action.who.contains(rules.visitor) {
        return None;
    }
    nearby::rebuild(world);
    let judge = |world: &mut WorldMut| {
        let values = input::accept_arguments(world, action, input)?;
        let is_private = |(param, value): (&ActionParam, &Value)| {
            matches!(param.of, Type::Being(_)) && value.id().is_some_and(|id| withholds(world, id))
        };
        match action.guests.is_none() && action.params.iter().zip(&values).any(is_private) {
            true => Err(Refusal::new(RefusalKind::Forbidden, OWNERS_ONLY)),
            false => Ok(()),
        }
    };
    // Failing either way is what frees the texts that were read.
    texts::with_new_texts(world, |world| Err::<(), _>(judge(world).err())).err().flatten()
}
