//! What a guest may read and do. Members of the `kept` kinds are private unless a world says
//! otherwise, and so is whatever was typed for them.
//!
//! A host [veils](crate::internal::WorldExt::veil) the world while it puts anything into words for a
//! guest. Every text passes through [`World::readable`], so no panel has to know of this.

use super::{FieldId, Id, Input, Refusal, Row, Rules, World};
use crate::formula::{Expr, Group, Symbol, Type, Value};
use crate::mind::{ActionParam, ActionPlan, Deed, Place, ProgramId, Step};
use std::collections::BTreeSet;

/// What a guest reads in the place of something private.
pub(crate) const WITHHELD: &str = "…";
/// What a guest is told of something that is not theirs to do.
pub const OWNERS_ONLY: &str = "Only the world's owner can do that.";

/// No part of the state: it changes what is told, and never what happens.
#[derive(Default)]
pub(super) struct Veil {
    is_drawn: bool,
    /// Typed texts that were given to an action that writes nothing private.
    pub aired: BTreeSet<Symbol>,
}

impl Rules {
    /// Whether only private kinds have this field.
    fn is_private_field(&self, field: FieldId) -> bool {
        let has_it = |at: usize| self.kinds[at].fields[field.index()].is_some();
        let private = self.keeping.private.iter().filter(|kind| has_it(kind.index())).count();
        private > 0 && private == (0..self.kinds.len()).filter(|&at| has_it(at)).count()
    }

    /// Whether an action's arguments may end up in something private.
    fn confides(&self, action: &ActionPlan) -> bool {
        let private = self.keeping.private;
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
            Step::Deed(Deed::Spawn { kind, .. }) => self.keeping.private.contains(*kind),
            Step::Deed(Deed::Set(Place::Field(_, field), _) | Deed::Include(_, field, _)) => {
                self.is_private_field(*field)
            }
            Step::Deed(Deed::Start(program, _)) => self.runs_private(*program, seen),
            Step::Deed(Deed::Act(action, _)) => {
                self.runs_private(self.actions[*action].program, seen)
            }
            _ => false,
        }
    }
}

impl World {
    pub(crate) fn set_veil(&mut self, is_drawn: bool) {
        self.veil.is_drawn = is_drawn;
    }

    /// Whether a guest is reading, and this world has anything to keep from them.
    pub(crate) fn has_secrets(&self) -> bool {
        self.veil.is_drawn && !self.rules.keeping.private.is_empty()
    }

    /// Whether the reader may know no more of this one than its body shows.
    pub(crate) fn withholds(&self, id: Id) -> bool {
        let is_private = |row: Row| self.is(row, self.rules.keeping.private);
        self.has_secrets() && self.row(id).is_some_and(is_private)
    }

    /// Whether the reader may not have the value of this formula.
    pub(crate) fn withholds_formula(&self, formula: &Expr) -> bool {
        self.has_secrets()
            && formula.any(&mut |part| match part {
                Expr::Field(_, field) => self.rules.is_private_field(*field),
                Expr::Query(query) => self.withholds_group(&query.group),
                _ => false,
            })
    }

    /// Likewise for the members of a group.
    pub(crate) fn withholds_group(&self, group: &Group) -> bool {
        self.has_secrets()
            && matches!(group, Group::List(_, field) if self.rules.is_private_field(*field))
    }

    /// Whether this event is of an action whose arguments the reader may not have.
    pub(crate) fn withholds_arguments(&self, event: &str) -> bool {
        let mut actions = self.rules.actions.iter();
        self.has_secrets() && actions.any(|it| it.name == event && self.rules.confides(it))
    }

    /// Whether the reader may do this action.
    pub(crate) fn offers(&self, action: &ActionPlan) -> bool {
        !self.veil.is_drawn || action.guests.unwrap_or(action.confirm.is_none())
    }

    /// A text, as the reader may have it.
    pub(crate) fn readable(&self, symbol: Symbol) -> &str {
        if self.veil.is_drawn && self.is_secret(symbol) { WITHHELD } else { self.text(symbol) }
    }

    /// A typed text is secret wherever it has been copied to while something private holds it. One
    /// that nothing holds may be on its way there or just have left, so it is secret unless aired.
    pub(super) fn is_secret(&self, symbol: Symbol) -> bool {
        let (rules, value) = (&self.rules, Value::from(symbol));
        if rules.keeping.private.is_empty() || symbol.index() < rules.texts.len() {
            return false;
        }
        let columns = rules.fields.iter().zip(&self.state.fields);
        let texts: Vec<_> = columns.filter(|(field, _)| field.of == Type::Text).collect();
        let holds = |row: Row| {
            texts.iter().any(|(it, column)| {
                column.of(row)[usize::from(it.most.is_some())..].contains(&value)
            })
        };
        self.rows_of(rules.keeping.private).any(holds)
            || !(self.veil.aired.contains(&symbol)
                || self.state.dials.contains(&value)
                || self.occupied().any(holds))
    }

    /// Notes the texts that an action has been given.
    pub(super) fn air(&mut self, action: &ActionPlan, values: &[Value]) {
        let given = action.params.iter().zip(values);
        let mut texts = given.filter(|(param, _)| param.of == Type::Text).peekable();
        if texts.peek().is_some() && !self.rules.confides(action) {
            self.veil.aired.extend(texts.map(|(_, value)| value.symbol()));
        }
    }

    /// Why the reader may not send this input, in words that they may read. It changes nothing.
    pub(crate) fn objection(&mut self, input: &Input) -> Option<Refusal> {
        let rules = self.rules.clone();
        let action = rules.actions.iter().find(|action| action.name == input.action)?;
        if !self.offers(action) {
            return Some(Refusal(OWNERS_ONLY.into()));
        }
        if !self.has_secrets() || !action.who.contains(rules.visitor) {
            return None;
        }
        self.sense();
        let judge = |world: &mut Self| {
            let values = world.accept_arguments(action, input)?;
            let is_private = |(param, value): (&ActionParam, &Value)| {
                matches!(param.of, Type::Being(_))
                    && value.id().is_some_and(|id| world.withholds(id))
            };
            match action.guests.is_none() && action.params.iter().zip(&values).any(is_private) {
                true => Err(Refusal(OWNERS_ONLY.into())),
                false => Ok(()),
            }
        };
        // Failing either way is what frees the texts that were read.
        self.with_new_texts(|world| Err::<(), _>(judge(world).err())).err().flatten()
    }
}
