//! Reads a kind's `emotes`.

use super::context::Context;
use super::reader::{Reader, Table};
use crate::formula::Expr;
use crate::view::Emote;

impl Reader<'_> {
    /// Each emote with its condition, in the order written.
    pub(super) fn emotes(&mut self, kind: Table, context: &Context) -> Vec<(Emote, Expr)> {
        let Some(node) = kind.get("emotes").filter(|node| !node.is_off()) else {
            return Vec::new();
        };
        self.table(node, &Emote::ALL.map(|(key, _)| key));
        if self.rules.flat {
            self.fail(node.place, "a `canvas` cannot show `emotes`");
        }
        let context = context.clone().in_view();
        let read = node.entries().iter().filter_map(|entry| {
            let (_, emote) = Emote::ALL.into_iter().find(|(key, _)| *key == entry.key)?;
            Some((emote, self.condition(&entry.node, &context)))
        });
        read.collect()
    }
}
