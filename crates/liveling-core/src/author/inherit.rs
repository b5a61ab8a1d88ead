//! Works out `like`: each kind's table with everything that it inherits.

use super::likeness::{Likeness, likes};
use super::mistake::{Log, Place};
use super::tree::{Entry, Node};
use crate::world::{KindId, KindSet};

/// The kind that visitors are made from. A world that does not declare it gets one with no body.
pub(super) const VISITOR: &str = "visitor";

/// A kind, or one placed being of the cast, before its formulas are read.
pub(crate) struct Design {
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

pub(super) fn designs(root: &Node, log: &mut Log) -> Vec<Design> {
    let mut designs = declared(root, log);
    let written: Vec<_> = designs.iter().map(|it| (it.key.clone(), it.node.clone())).collect();
    let members = designs.iter().zip(&written).map(|(design, (key, node))| {
        let kind = node.get("kind").filter(|_| design.placed);
        if design.placed && kind.is_none() {
            log.add(design.place, format!("`{key}` needs a `kind`"));
        }
        (key.as_str(), kind.into_iter().chain(likes(node)).collect())
    });
    let members = members.collect();
    let mut likeness = Likeness::new(members, |at| !designs[at].placed, "kind", log);
    for index in 0..designs.len() {
        let mut node = Node::empty(written[index].1.place);
        for at in likeness.line(index, log) {
            node.remove(&["count", "plural", "like"]);
            node.merge(&written[at].1, &mut |_, _| {});
            designs[at].family = designs[at].family | KindSet::of(KindId(index as u8));
        }
        designs[index].node = node;
        designs[index].parent = likeness.parent(index).map(|at| KindId(at as u8));
    }
    designs
}

fn declared(root: &Node, log: &mut Log) -> Vec<Design> {
    let mut designs: Vec<Design> = Vec::new();
    let design = |entry: &Entry, placed| Design {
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
            if designs.len() == KindSet::ROOM - 1 {
                log.add(
                    entry.place,
                    format!("a world has at most {} kinds and placed beings", designs.len()),
                );
                break;
            } else if designs.iter().any(|other| other.key == entry.key)
                || (placed && entry.key == VISITOR)
            {
                log.add(entry.place, format!("`{}` is already the name of a kind", entry.key));
            } else if !entry.node.is_table() {
                log.add(entry.node.place, "expected a table");
            } else {
                designs.push(design(entry, placed));
            }
        }
    }
    if !designs.iter().any(|design| design.key == VISITOR) {
        designs.push(design(
            &Entry { key: VISITOR.into(), place: root.place, node: Node::empty(root.place) },
            false,
        ));
    }
    designs
}

/// By the regular rules of English.
fn plural(name: &str) -> String {
    match name.strip_suffix('y').filter(|stem| !stem.ends_with(['a', 'e', 'i', 'o', 'u'])) {
        Some(stem) => format!("{stem}ies"),
        None if ["s", "x", "sh", "ch"].iter().any(|end| name.ends_with(end)) => format!("{name}es"),
        None => format!("{name}s"),
    }
}
