//! Reads what activities need and give. A condition is known by its words, whatever the spaces.

use super::activities::conjuncts;
use crate::formulas::checker::Checker;
use crate::formulas::context::Context;
use crate::reader::{Reader, Table};
use crate::syntax::diagnostics::Place;
use crate::syntax::tree::Node;
use liveling_formula::{Type, suggestion};
use liveling_sim::mind::{Need, Rule};

/// The conditions that have been named so far.
#[derive(Default)]
pub(crate) struct Facts {
    known: Vec<String>,
    /// Those that something gives, as they are written.
    given: Vec<(u16, String)>,
    needed: Vec<(u16, String, Place)>,
}

impl Facts {
    /// What an activity needs, and what it gives.
    pub fn read(
        &mut self,
        reader: &mut Reader,
        table: Table,
        context: &Context,
    ) -> (Vec<Need>, Vec<u16>) {
        let [needs, gives] = ["needs", "gives"].map(|key| {
            let nodes = table.get(key).filter(|it| !it.is_off()).map_or(&[][..], Node::items);
            nodes.iter().flat_map(|node| self.conditions(reader, node, context)).collect::<Vec<_>>()
        });
        self.needed.extend(needs.iter().map(|(it, place)| (it.fact, it.text.clone(), *place)));
        self.given.extend(gives.iter().map(|(it, _)| (it.fact, it.text.clone())));
        (needs.into_iter().map(|it| it.0).collect(), gives.iter().map(|it| it.0.fact).collect())
    }

    fn conditions(
        &mut self,
        reader: &mut Reader,
        node: &Node,
        context: &Context,
    ) -> Vec<(Need, Place)> {
        let mut checker = Checker::new(reader, node, context);
        let parts = conjuncts(&mut checker, node).into_iter().map(|(text, ast)| {
            let key: String = text.split_whitespace().collect();
            let fact = self.known.iter().position(|it| *it == key).unwrap_or_else(|| {
                self.known.push(key);
                self.known.len() - 1
            });
            (
                Need { fact: fact as u16, text, formula: checker.expect(&ast, &Type::Truth) },
                checker.place(&ast.span),
            )
        });
        parts.collect()
    }

    /// Reports each need that no plan could meet.
    pub fn check(&self, reader: &mut Reader) {
        for (fact, text, place) in &self.needed {
            if self.given.iter().all(|given| given.0 != *fact) {
                let near = suggestion(text, self.given.iter().map(|it| it.1.as_str()));
                let fix = if near.ends_with('?') {
                    &near
                } else {
                    ": add it to the `gives` of an activity, or ask it under `when`"
                };
                reader.fail(*place, format!("nothing gives `{text}`{fix}"));
            }
        }
        let dramas = reader.rules.kinds.iter().filter_map(|kind| kind.chooser.as_ref());
        let options = dramas
            .filter(|mind| matches!(mind.rule, Rule::Drama(_)))
            .flat_map(|mind| &mind.options);
        for node in options.filter_map(|id| reader.activities[id.index()].node.get("needs")) {
            reader
                .log
                .add(node.place, "a `drama` mind makes no plans: use a `ladder` or a `scored` one");
        }
    }
}
