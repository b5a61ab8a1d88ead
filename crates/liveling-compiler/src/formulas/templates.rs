//! Reads `tell`: sentences with formulas in braces.

use super::checker::Checker;
use super::context::Context;
use super::joining;
use super::names::Named;
use crate::reader::Reader;
use crate::syntax::braces::{TextPiece, pieces};
use crate::syntax::tree::Node;
use liveling_formula::{Fold, Type};
use liveling_sim::story::{Phrase, Template, TemplateId};

/// `tell` is one sentence, or a list to pick from.
pub(crate) fn read_telling(
    reader: &mut Reader,
    tell: Option<&Node>,
    quiet: Option<&Node>,
    context: &Context,
) -> Option<TemplateId> {
    let quiet = reader.switch(quiet);
    let variants: Vec<_> = tell
        .into_iter()
        .flat_map(Node::items)
        .map(|node| read_sentence(reader, node, context))
        .collect();
    (quiet || !variants.is_empty()).then(|| {
        reader.rules.templates.push(Template { variants, quiet });
        TemplateId(reader.rules.templates.len() as u32 - 1)
    })
}

fn read_sentence(reader: &mut Reader, node: &Node, context: &Context) -> Vec<Phrase> {
    let text = reader.text(node).unwrap_or_default();
    let (mut phrases, mut checker) = (Vec::new(), Checker::new(reader, node, &context.joining()));
    for piece in pieces(text) {
        let ast = match piece {
            TextPiece::Words(span) => {
                phrases.push(Phrase::Words(text[span].into()));
                None
            }
            TextPiece::ParamFormula(span) => checker.parse(node, span),
            TextPiece::Unclosed(_) => {
                checker.reader.fail(node.place, "a `{` in this sentence has no `}`");
                None
            }
        };
        if let Some(ast) = ast {
            // A placed being is both one being and a kind, and here it is the being.
            let named = match ast.form {
                liveling_formula::Form::Name(_) => checker.named(&ast, &Type::Any),
                _ => checker.group_or_value(&ast, &Type::Any),
            };
            phrases.push(match named {
                Named::Value(typed) => {
                    checker.check_joins(&typed.expr, node.place);
                    joining::phrase(typed.expr, typed.of)
                }
                Named::Group(group, of) => {
                    Phrase::Group(Box::new(checker.bare_query(group, &of, Fold::Count)), of)
                }
            });
        }
    }
    phrases
}
