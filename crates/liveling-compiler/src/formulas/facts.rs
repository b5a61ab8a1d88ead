//! Facts: constants that formulas can ask of a name, as in `coat.warmth` or `activity.promise`.

use super::checker::{Checker, Typed};
use super::context::Context;
use crate::reader::Reader;
use crate::syntax::tree::Node;
use crate::tables::{behaviours, catalogues};
use liveling_formula::{Ast, Expr, Symbol, Type, Value, suggestion};

/// One fact, with its value for each name that has one.
pub(crate) struct Fact<'t> {
    pub name: &'t str,
    pub of: Type,
    pub values: Vec<(Symbol, Value)>,
}

/// Adds the `facts` of a table, as those of `subject`. `own` is a fact that has its own key.
pub(crate) fn read<'t>(
    reader: &mut Reader<'t>,
    facts: &mut Vec<Fact<'t>>,
    (subject, table): (&str, &'t Node),
    own: &str,
) {
    for fact in reader.named(table.get("facts")) {
        if fact.key == own {
            reader.fail(fact.place, format!("`{own}` goes beside `facts`, not among them"));
        }
        let at = facts.iter().position(|known| known.name == fact.key).unwrap_or_else(|| {
            let of = reader.defining(&fact.node, &Context::default()).of;
            facts.push(Fact { name: &fact.key, of, values: Vec::new() });
            facts.len() - 1
        });
        let value = reader.fixed(&fact.node, &facts[at].of);
        facts[at].values.extend(value.map(|value| (reader.symbol(subject), value)));
    }
}

impl Checker<'_, '_> {
    /// A fact of whatever `subject` names, which is one of `words`.
    pub(crate) fn fact(&mut self, ast: &Ast, subject: Expr, words: &[String], name: &str) -> Typed {
        let (facts, whose) = match catalogues::facts_of_entries(self.reader, words) {
            _ if Type::Choice(words.into()) == behaviours::any_behaviour(self.reader) => {
                (&self.reader.behaviour_facts[..], "activity".into())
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
