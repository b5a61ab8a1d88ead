//! Explains a clause that does not hold: the values that it read, and whom they are about.

use super::Clause;
use liveling_formula::{Expr, Fold, Id, Type};
use liveling_sim::eval::{Scope, candidates};

/// As in "`count(hens)` was 3".
pub(super) fn values(clause: &Clause, scope: &Scope) -> Vec<String> {
    let telling = clause.operands.iter().filter(|operand| operand.of != Type::Truth);
    let said = telling.map(|operand| {
        let value = scope.world.describe(scope.eval(&operand.formula), &operand.of);
        format!("`{}` was {value}", operand.text)
    });
    said.collect()
}

/// Those whom its searches find, and the individuals whom it names.
pub(super) fn culprits(clause: &Clause, scope: &Scope) -> Vec<Id> {
    let mut found = Vec::new();
    gather(&clause.condition.formula, clause.wants_more, scope, &mut found);
    found
}

fn gather(formula: &Expr, wants_more: bool, scope: &Scope, found: &mut Vec<Id>) {
    let ids = match formula {
        Expr::Query(query) if query.of_beings => match query.fold {
            // A search with no condition finds everyone, which singles nobody out.
            Fold::Any | Fold::Count if query.filter.is_some() && !wants_more => {
                candidates(query, scope)
            }
            Fold::Any | Fold::Count | Fold::Sum | Fold::Mean | Fold::Middle => Vec::new(),
            _ => vec![scope.eval(formula)],
        },
        Expr::Query(_) => Vec::new(),
        Expr::Placed(_) | Expr::Individual(_) => vec![scope.eval(formula)],
        _ => {
            return formula
                .parts()
                .into_iter()
                .for_each(|part| gather(part, wants_more, scope, found));
        }
    };
    found.extend(ids.into_iter().filter_map(|value| value.id()));
}
