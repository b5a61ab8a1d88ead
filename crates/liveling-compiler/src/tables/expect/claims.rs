//! Reads what an expectation measures, and the conditions that it claims.

use crate::formulas::checker::Checker;
use crate::formulas::context::{Context, Meaning};
use crate::reader::{Reader, Table};
use crate::syntax::tree::Node;
use crate::tables::{activities, report};
use liveling_formula::{Ast, Expr, Form, Operator, Type};
use liveling_view::expect::{Claim, Clause, FIRST_MEASURE, Measure, Moments, Quoted};
use rustc_hash::FxHashSet;

const CLAIMS: [(&str, Moments); 3] =
    [("always", Moments::Always), ("sometime", Moments::Sometime), ("at_end", Moments::AtEnd)];

/// Adds each to the context, under its name.
pub(super) fn read_measures(
    reader: &mut Reader,
    table: Table,
    context: &mut Context,
) -> Vec<(String, Measure)> {
    let (mut measures, bare) = (Vec::<(String, Measure)>::new(), context.clone());
    for key in ["count", "different", "repeats", "share", "mean"] {
        for entry in reader.named(table.get(key)) {
            let measure = match key {
                "count" => Measure::Count(report::recorded_events(reader, &entry.node)),
                "different" => Measure::Different(report::recorded_events(reader, &entry.node)),
                "repeats" => Measure::Repeats(report::recorded_events(reader, &entry.node)),
                "share" => Measure::Share(report::behaviours(reader, &entry.node)),
                _ => {
                    let number = report::averaged(reader, &entry.node, &bare);
                    Measure::Mean(number.expr, number.of)
                }
            };
            if measures.iter().any(|known| known.0 == entry.key) {
                reader.fail(entry.place, format!("two measures are called `{}`", entry.key));
            }
            let of = if let Measure::Mean(_, of) = &measure { of.clone() } else { Type::PLAIN };
            let local = Expr::Local(FIRST_MEASURE + measures.len() as u16);
            *context = std::mem::take(context).with(&entry.key, local, of);
            measures.push((entry.key.clone(), measure));
        }
    }
    measures
}

pub(super) fn read_claims(reader: &mut Reader, table: Table, context: &Context) -> Vec<Claim> {
    let given = CLAIMS.into_iter().filter_map(|(key, moments)| Some((table.get(key)?, moments)));
    let claim = |(node, moments)| Claim { moments, clauses: clauses(reader, node, context) };
    given.map(claim).collect()
}

fn clauses(reader: &mut Reader, node: &Node, context: &Context) -> Vec<Clause> {
    let Some(text) = reader.text(node) else { return Vec::new() };
    let mut checker = Checker::new(reader, node, context);
    let mut clauses = Vec::new();
    for (words, ast) in activities::conjuncts(&mut checker, node) {
        let formula = checker.expect(&ast, &Type::Truth);
        let mut operands = Vec::new();
        // Each is checked a second time, which would repeat a mistake.
        if checker.reader.log.is_empty() {
            gather_operands(&mut checker, &ast, text, &mut operands);
        }
        for binding in &context.bindings {
            if let Meaning::Value(local @ Expr::Local(slot)) = &binding.meaning
                && *slot >= FIRST_MEASURE
                && formula.reads_local(*slot)
            {
                let (text, of) = (binding.name.clone(), binding.of.clone());
                operands.push(Quoted { text, formula: local.clone(), of });
            }
        }
        let mut seen = FxHashSet::default();
        operands.retain(|operand| seen.insert(operand.text.clone()));
        let wants_more = matches!(ast.form, Form::Binary(Operator::More | Operator::AtLeast, _));
        let condition = Quoted { text: words, formula, of: Type::Truth };
        clauses.push(Clause { condition, operands, wants_more });
    }
    clauses
}

/// The sides of each comparison in a condition, apart from those that are fixed.
fn gather_operands(checker: &mut Checker, ast: &Ast, text: &str, operands: &mut Vec<Quoted>) {
    use Operator::{And, AtLeast, AtMost, Equal, Less, More, Or, Unequal};
    match &ast.form {
        Form::Not(inner) => gather_operands(checker, inner, text, operands),
        Form::Binary(And | Or, sides) => {
            sides.iter().for_each(|side| gather_operands(checker, side, text, operands));
        }
        Form::Binary(Equal | Unequal | AtMost | AtLeast | Less | More, sides) => {
            let left = checker.check(&sides[0], &Type::Any);
            let right = checker.check(&sides[1], &left.of);
            for (side, typed) in sides.iter().zip([left, right]) {
                if typed.expr.known().is_none() {
                    let text = activities::words(text, side);
                    operands.push(Quoted { text, formula: typed.expr, of: typed.of });
                }
            }
        }
        _ => {}
    }
}
