//! Works out `like`: each kind's table with everything that it inherits.

use super::mistake::{Log, Place, suggestion};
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
    pub parent: Option<KindId>,
    /// Itself and all that are like it.
    pub family: KindSet,
}

pub(super) fn designs(root: &Node, log: &mut Log) -> Vec<Design> {
    let mut designs = declared(root, log);
    for index in 0..designs.len() {
        designs[index].parent = parent(&designs[index], &designs, log);
    }
    let mut lines = Vec::new();
    for index in 0..designs.len() {
        let mut line = vec![index];
        while let Some(parent) = designs[line[line.len() - 1]].parent.map(KindId::index) {
            if let Some(start) = line.iter().position(|&seen| seen == parent) {
                let circle =
                    line[start..].iter().chain([&parent]).map(|&at| designs[at].key.as_str());
                let message = format!(
                    "`like` goes round in a circle: {}",
                    circle.collect::<Vec<_>>().join(" → ")
                );
                let last = &mut designs[line[line.len() - 1]];
                log.add(last.node.get("like").map_or(last.place, |like| like.place), message);
                last.parent = None;
            } else {
                line.push(parent);
            }
        }
        lines.push(line);
    }

    // Parents come first, so that each is complete before it is copied.
    lines.sort_by_key(Vec::len);
    for line in lines {
        let own = KindSet::of(KindId(line[0] as u8));
        line.iter().for_each(|&at| designs[at].family = designs[at].family | own);
        if let [child, parent, ..] = line[..] {
            let mut node =
                Node { place: designs[child].node.place, ..designs[parent].node.clone() };
            node.remove(&["count", "plural", "like"]);
            node.merge(&designs[child].node, &mut |_, _| {});
            designs[child].node = node;
        }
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
            .map_or(format!("{}s", entry.key), String::from),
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

fn parent(design: &Design, designs: &[Design], log: &mut Log) -> Option<KindId> {
    let Some(node) = design.node.get(if design.placed { "kind" } else { "like" }) else {
        if design.placed {
            log.add(design.place, format!("`{}` needs a `kind`", design.key));
        }
        return None;
    };
    let name = node.text().unwrap_or_default();
    let found = designs.iter().position(|other| other.key == name && !other.placed);
    if found.is_none() {
        let kinds = designs.iter().filter(|other| !other.placed).map(|other| other.key.as_str());
        log.add(node.place, format!("no kind is called `{name}`{}", suggestion(name, kinds)));
    }
    found.map(|index| KindId(index as u8))
}
