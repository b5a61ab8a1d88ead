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
    /// The first that it is like, or for a placed being its kind.
    pub parent: Option<KindId>,
    /// Itself and all that are like it.
    pub family: KindSet,
}

pub(super) fn designs(root: &Node, log: &mut Log) -> Vec<Design> {
    let mut designs = declared(root, log);
    let parents: Vec<_> = designs.iter().map(|design| parents(design, &designs, log)).collect();
    let written: Vec<_> = designs.iter().map(|design| design.node.clone()).collect();
    let mut tracer = Tracer { parents, path: Vec::new(), line: Vec::new() };
    for index in 0..designs.len() {
        tracer.line.clear();
        tracer.trace(index, &designs, log);
        let mut node = Node::empty(written[index].place);
        for &at in &tracer.line {
            node.remove(&["count", "plural", "like"]);
            node.merge(&written[at], &mut |_, _| {});
            designs[at].family = designs[at].family | KindSet::of(KindId(index as u8));
        }
        designs[index].node = node;
        designs[index].parent = tracer.parents[index].first().map(|&(at, _)| KindId(at as u8));
    }
    designs
}

/// Lists a kind's ancestors and then itself, each once and after all that it is like.
struct Tracer {
    parents: Vec<Vec<(usize, Place)>>,
    path: Vec<usize>,
    line: Vec<usize>,
}

impl Tracer {
    fn trace(&mut self, index: usize, designs: &[Design], log: &mut Log) {
        self.path.push(index);
        for (parent, place) in self.parents[index].clone() {
            if let Some(start) = self.path.iter().position(|&seen| seen == parent) {
                let circle = self.path[start..].iter().chain([&parent]);
                let circle: Vec<_> = circle.map(|&at| designs[at].key.as_str()).collect();
                log.add(place, format!("`like` goes round in a circle: {}", circle.join(" → ")));
                self.parents[index].retain(|&(other, _)| other != parent);
            } else if !self.line.contains(&parent) {
                self.trace(parent, designs, log);
            }
        }
        self.path.pop();
        self.line.push(index);
    }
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

/// A placed being's `kind`, and then all that a design is `like`, each with where it is named.
fn parents(design: &Design, designs: &[Design], log: &mut Log) -> Vec<(usize, Place)> {
    let kind = design.node.get("kind").filter(|_| design.placed);
    if design.placed && kind.is_none() {
        log.add(design.place, format!("`{}` needs a `kind`", design.key));
    }
    let kinds = || designs.iter().enumerate().filter(|(_, other)| !other.placed);
    let find = |node: &Node| {
        let name = node.text().unwrap_or_default();
        let found = kinds().find(|(_, other)| other.key == name);
        if found.is_none() {
            let hint = suggestion(name, kinds().map(|(_, other)| other.key.as_str()));
            log.add(node.place, format!("no kind is called `{name}`{hint}"));
        }
        Some((found?.0, node.place))
    };
    let likes = design.node.get("like").map_or(&[][..], Node::items);
    kind.into_iter().chain(likes).filter_map(find).collect()
}
