//! Finds the blanks in an author's text: `{formula}`. Doubled, as `{{this}}`, braces stand as they are.

use super::diagnostics::Place;
use super::tree::Node;
use crate::reader::Reader;
use std::ops::Range;

/// A stretch of a text.
pub(crate) enum TextPiece {
    Words(Range<usize>),
    /// What is between two braces.
    ParamFormula(Range<usize>),
    /// A `{` that nothing closes, and the rest of the text.
    Unclosed(Range<usize>),
}

pub(crate) fn pieces(text: &str) -> Vec<TextPiece> {
    let (mut pieces, mut at) = (Vec::new(), 0);
    let find = |from: usize, sought: &str| text[from..].find(sought).map(|found| from + found);
    while let Some(open) = find(at, "{") {
        pieces.push(TextPiece::Words(at..open));
        let doubled = text[open..].starts_with("{{").then(|| find(open, "}}")).flatten();
        let (piece, end) = match (doubled, find(open, "}")) {
            (Some(close), _) => (TextPiece::Words(open + 1..close + 1), close + 2),
            (None, Some(close)) => (TextPiece::ParamFormula(open + 1..close), close + 1),
            (None, None) => (TextPiece::Unclosed(open..text.len()), text.len()),
        };
        pieces.push(piece);
        at = end;
    }
    pieces.push(TextPiece::Words(at..text.len()));
    pieces
}

/// What is between each pair of braces.
pub(crate) fn blanks(text: &str) -> impl Iterator<Item = &str> {
    pieces(text).into_iter().filter_map(|piece| match piece {
        TextPiece::ParamFormula(span) => Some(text[span].trim()),
        _ => None,
    })
}

/// A text that is shown as it stands. A formula in braces is reported, as nothing would fill it.
pub(crate) fn verbatim(reader: &mut Reader, text: &str, place: Place) -> String {
    let words = |piece| match piece {
        TextPiece::Words(span) | TextPiece::Unclosed(span) => &text[span],
        TextPiece::ParamFormula(span) => {
            let blank = &text[span.start - 1..=span.end];
            if liveling_formula::parse(&text[span]).is_ok() {
                let fix = format!("put it in a `tell`, or write `{{{blank}}}` to show the braces");
                reader.fail(
                    place,
                    format!("only a sentence fills in `{blank}`, and this is plain text: {fix}"),
                );
            }
            blank
        }
    };
    pieces(text).into_iter().map(words).collect()
}

/// A node's text, [as it stands](Self::verbatim).
pub(crate) fn plain_text(reader: &mut Reader, node: Option<&Node>) -> Option<String> {
    let (node, text) = (node?, reader.text(node?)?);
    Some(verbatim(reader, text, node.place))
}
