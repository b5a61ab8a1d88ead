//! Finds the blanks in an author's text: `{formula}`. Doubled, as `{{this}}`, braces stand as they are.

use super::mistake::Place;
use super::reader::Reader;
use super::tree::Node;
use crate::formula;
use std::ops::Range;

/// A stretch of a text.
pub(super) enum Piece {
    Words(Range<usize>),
    /// What is between two braces.
    Blank(Range<usize>),
    /// A `{` that nothing closes, and the rest of the text.
    Unclosed(Range<usize>),
}

pub(super) fn pieces(text: &str) -> Vec<Piece> {
    let (mut pieces, mut at) = (Vec::new(), 0);
    let find = |from: usize, sought: &str| text[from..].find(sought).map(|found| from + found);
    while let Some(open) = find(at, "{") {
        pieces.push(Piece::Words(at..open));
        let doubled = text[open..].starts_with("{{").then(|| find(open, "}}")).flatten();
        let (piece, end) = match (doubled, find(open, "}")) {
            (Some(close), _) => (Piece::Words(open + 1..close + 1), close + 2),
            (None, Some(close)) => (Piece::Blank(open + 1..close), close + 1),
            (None, None) => (Piece::Unclosed(open..text.len()), text.len()),
        };
        pieces.push(piece);
        at = end;
    }
    pieces.push(Piece::Words(at..text.len()));
    pieces
}

impl Reader<'_> {
    /// A text that is shown as it stands. A formula in braces is reported, as nothing would fill it.
    pub(super) fn verbatim(&mut self, text: &str, place: Place) -> String {
        let words = |piece| match piece {
            Piece::Words(span) | Piece::Unclosed(span) => &text[span],
            Piece::Blank(span) => {
                let blank = &text[span.start - 1..=span.end];
                if formula::parse(&text[span]).is_ok() {
                    let fix =
                        format!("put it in a `tell`, or write `{{{blank}}}` to show the braces");
                    self.fail(
                        place,
                        format!(
                            "only a sentence fills in `{blank}`, and this is plain text: {fix}"
                        ),
                    );
                }
                blank
            }
        };
        pieces(text).into_iter().map(words).collect()
    }

    /// A node's text, [as it stands](Self::verbatim).
    pub(super) fn plain_text(&mut self, node: Option<&Node>) -> Option<String> {
        let (node, text) = (node?, self.text(node?)?);
        Some(self.verbatim(text, node.place))
    }
}
