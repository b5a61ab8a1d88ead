//! Reads `tell`: sentences with formulas in braces.

use super::braces::{Piece, pieces};
use super::checker::Checker;
use super::context::Context;
use super::names::Named;
use super::reader::Reader;
use super::tree::Node;
use crate::formula::{Fold, Type};
use crate::story::{Phrase, Telling, TellingId};

impl Reader<'_> {
    /// `tell` is one sentence, or a list to pick from.
    pub(super) fn telling(
        &mut self,
        tell: Option<&Node>,
        quiet: Option<&Node>,
        context: &Context,
    ) -> Option<TellingId> {
        let quiet = self.switch(quiet);
        let variants: Vec<_> = tell
            .into_iter()
            .flat_map(Node::items)
            .map(|node| self.sentence(node, context))
            .collect();
        (quiet || !variants.is_empty()).then(|| {
            self.rules.tellings.push(Telling { variants, quiet });
            TellingId(self.rules.tellings.len() as u32 - 1)
        })
    }

    fn sentence(&mut self, node: &Node, context: &Context) -> Vec<Phrase> {
        let text = self.text(node).unwrap_or_default();
        let (mut phrases, mut checker) = (Vec::new(), Checker::new(self, node, context));
        for piece in pieces(text) {
            let ast = match piece {
                Piece::Words(span) => {
                    phrases.push(Phrase::Words(text[span].into()));
                    None
                }
                Piece::Blank(span) => checker.parse(node, span),
                Piece::Unclosed(_) => {
                    checker.reader.fail(node.place, "a `{` in this sentence has no `}`");
                    None
                }
            };
            if let Some(ast) = ast {
                // A placed being is both one being and a kind, and here it is the being.
                let named = match ast.form {
                    crate::formula::Form::Name(_) => checker.named(&ast, &Type::Any),
                    _ => checker.group_or_value(&ast, &Type::Any),
                };
                phrases.push(match named {
                    Named::Value(typed) => Phrase::Value(typed.expr, typed.of),
                    Named::Group(group, of) => {
                        Phrase::Group(Box::new(checker.bare_query(group, &of, Fold::Count)), of)
                    }
                });
            }
        }
        phrases
    }
}
