//! Lists the kinds and placed beings that a world declares.

use super::diagnostics::{Log, Place};
use super::tree::{Entry, Node};
use liveling_formula::{KindId, KindSet};

/// The kind that visitors are made from. A world that does not declare it gets one with no body.
pub(crate) const VISITOR: &str = "visitor";

/// A kind, or one placed being of the cast, before its formulas are read.
pub struct KindDef {
    pub key: String,
    pub plural: String,
    pub place: Place,
    pub node: Node,
    pub placed: bool,
    /// The first that it is like, or for a placed being its kind.
    pub parent: Option<KindId>,
    /// Itself and all that are like it.
    pub family: KindSet,
}

pub(crate) fn declared(root: &Node, log: &mut Log) -> Vec<KindDef> {
    let mut kind_defs: Vec<KindDef> = Vec::new();
    let design = |entry: &Entry, placed| KindDef {
        key: entry.key.clone(),
        plural: entry
            .node
            .get("plural")
            .and_then(Node::text)
            .map_or_else(|| plural(&entry.key), String::from),
        place: entry.place,
        node: entry.node.clone(),
        placed,
        parent: None,
        family: KindSet::EMPTY,
    };
    for (section, placed) in [("kinds", false), ("cast", true)] {
        let Some(section) = root.get(section) else { continue };
        if !section.is_table() {
            log.add(section.place, "expected a table for each, as in `[kinds.NAME]`");
        }
        for entry in section.entries().iter().filter(|entry| !entry.node.is_off()) {
            if kind_defs.len() == KindSet::ROOM - 1 {
                log.add(
                    entry.place,
                    format!("a world has at most {} kinds and placed beings", kind_defs.len()),
                );
                break;
            } else if kind_defs.iter().any(|other| other.key == entry.key)
                || (placed && entry.key == VISITOR)
            {
                log.add(entry.place, format!("`{}` is already the name of a kind", entry.key));
            } else if !entry.node.is_table() {
                log.add(entry.node.place, "expected a table");
            } else {
                kind_defs.push(design(entry, placed));
            }
        }
    }
    if !kind_defs.iter().any(|design| design.key == VISITOR) {
        kind_defs.push(design(
            &Entry {
                key: VISITOR.into(),
                place: root.place,
                node: Node::empty(root.place),
                is_leftover: false,
            },
            false,
        ));
    }
    kind_defs
}

/// By the regular rules of English.
fn plural(name: &str) -> String {
    match name.strip_suffix('y').filter(|stem| !stem.ends_with(['a', 'e', 'i', 'o', 'u'])) {
        Some(stem) => format!("{stem}ies"),
        None if ["s", "x", "sh", "ch"].iter().any(|end| name.ends_with(end)) => format!("{name}es"),
        None => format!("{name}s"),
    }
}
