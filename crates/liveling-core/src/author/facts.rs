//! Facts: constants that formulas can ask of a name, as in `coat.warmth` or `activity.promise`.

use super::checker::{Checker, Typed};
use super::context::Context;
use super::mistake::suggestion;
use super::reader::Reader;
use super::tree::Node;
use crate::formula::{Ast, Expr, Symbol, Type, Value};

/// One fact, with its value for each name that has one.
pub(super) struct Fact<'t> {
    pub name: &'t str,
    pub of: Type,
    pub values: Vec<(Symbol, Value)>,
}

impl<'t> Reader<'t> {
    /// Adds the `facts` of a table, as those of `subject`. `own` is a fact that has its own key.
    pub(super) fn read_facts(
        &mut self,
        facts: &mut Vec<Fact<'t>>,
        (subject, table): (&str, &'t Node),
        own: &str,
    ) {
        for fact in self.named(table.get("facts")) {
            if fact.key == own {
                self.fail(fact.place, format!("`{own}` goes beside `facts`, not among them"));
            }
            let at = facts.iter().position(|known| known.name == fact.key).unwrap_or_else(|| {
                let of = self.defining(&fact.node, &Context::default()).of;
                facts.push(Fact { name: &fact.key, of, values: Vec::new() });
                facts.len() - 1
            });
            let value = self.fixed(&fact.node, &facts[at].of);
            facts[at].values.extend(value.map(|value| (self.symbol(subject), value)));
        }
    }
}

impl Checker<'_, '_> {
    /// A fact of whatever `subject` names, which is one of `words`.
    pub(super) fn fact(&mut self, ast: &Ast, subject: Expr, words: &[String], name: &str) -> Typed {
        let (facts, whose) = match self.reader.facts_of_entries(words) {
            _ if Type::Choice(words.into()) == self.reader.any_doing() => {
                (&self.reader.doing_facts[..], "activity".into())
            }
            Some((facts, catalogue)) => (facts, format!("entry of `{catalogue}`")),
            None => {
                let message = format!("only an activity or a catalogue's entry can have `{name}`");
                return self.fail(ast, message);
            }
        };
        let Some(Fact { of, values, .. }) = facts.iter().find(|fact| fact.name == name) else {
            let hint = suggestion(name, facts.iter().map(|fact| fact.name));
            return self.fail(ast, format!("no {whose} has the fact `{name}`{hint}"));
        };
        let values = values.clone();
        let look_up = move |subject: Value, _| {
            values.iter().find(|(name, _)| subject == (*name).into()).map(|found| found.1).into()
        };
        Typed::new(Expr::consult(look_up, subject, Expr::NONE), of.clone())
    }
}
