//! Checks `+` between a text and anything. The whole is made only where it is told or stored.

use super::checker::{Checker, Typed};
use crate::syntax::diagnostics::Place;
use liveling_formula::{Ast, Expr, Type};
use liveling_sim::story::Phrase;

const WHERE: &str = "texts that change can be joined only as the whole of a blank in a sentence, of a field's starting value, or of what a step stores";

impl Checker<'_, '_> {
    pub(crate) fn join(&mut self, ast: &Ast, sides: [Typed; 2]) -> Typed {
        let text = |side: &Typed| {
            let known =
                side.expr.known().filter(|_| matches!(side.of, Type::Text | Type::Choice(_)))?;
            Some(self.reader.rules.texts[known.symbol().index()].clone())
        };
        if let Some(whole) = sides.iter().map(text).collect::<Option<String>>() {
            return Typed::new(Expr::constant(self.reader.symbol(&whole)), Type::Text);
        } else if !self.context.joins {
            return self.fail(ast, WHERE);
        }
        Typed::new(Expr::Join(sides.map(|side| (side.expr, side.of)).into()), Type::Text)
    }

    /// Reports a formula that compares or searches by what it has joined.
    pub(crate) fn check_joins(&mut self, formula: &Expr, place: Place) {
        if self.context.joins && !joins_only_its_result(formula) {
            self.reader.fail(place, WHERE);
        }
    }
}

fn joins_only_its_result(formula: &Expr) -> bool {
    match formula {
        Expr::Join(parts) => parts.iter().all(|part| joins_only_its_result(&part.0)),
        Expr::If(parts) => !parts[0].joins() && parts[1..].iter().all(joins_only_its_result),
        _ => !formula.joins(),
    }
}

/// A formula as a blank of a sentence.
pub(crate) fn phrase(formula: Expr, of: Type) -> Phrase {
    match formula {
        Expr::Join(parts) => {
            Phrase::Joined(parts.into_iter().map(|(part, of)| phrase(part, of)).collect())
        }
        Expr::If(parts) if parts.iter().any(Expr::joins) => {
            let [condition, then, otherwise] = *parts;
            Phrase::If(condition, Box::new([then, otherwise].map(|it| phrase(it, of.clone()))))
        }
        _ => Phrase::Value(formula, of),
    }
}
