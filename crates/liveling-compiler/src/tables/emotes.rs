//! Reads a kind's `emotes`.

use crate::formulas::context::Context;
use crate::reader::{Reader, Table};
use liveling_formula::Expr;
use liveling_view::Emote;

/// Each emote with its condition, in the order written.
pub(crate) fn read_emotes(
    reader: &mut Reader,
    kind: Table,
    context: &Context,
) -> Vec<(Emote, Expr)> {
    let Some(node) = kind.get("emotes").filter(|node| !node.is_off()) else {
        return Vec::new();
    };
    reader.table(node, "emotes");
    if reader.rules.flat {
        reader.fail(node.place, "a `canvas` cannot show `emotes`");
    }
    let context = context.clone().in_view();
    let read = node.entries().iter().filter_map(|entry| {
        let (_, emote) = Emote::ALL.into_iter().find(|(key, _)| *key == entry.key)?;
        Some((emote, reader.condition(&entry.node, &context)))
    });
    read.collect()
}
