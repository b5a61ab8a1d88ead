//! Resolves `like`: lays each kind, activity and scene over all that it inherits from.

use super::diagnostics::{Log, Place};
use super::kinds::{self, KindDef};
use super::tree::Node;
use liveling_formula::{Dice, KindId, KindSet};

/// How many may each be `like` the next.
const LONGEST_LINE: usize = 128;

/// Resolves activities and scenes in place, and gives the kinds and placed beings.
pub(crate) fn resolve(root: &mut Node, log: &mut Log) -> Vec<KindDef> {
    for (key, what) in [("activities", "activity"), ("scenes", "scene"), ("schedules", "schedule")]
    {
        root.get_mut(key).into_iter().for_each(|section| resolve_section(section, what, log));
    }
    let mut kind_defs = kinds::declared(root, log);
    resolve_kinds(&mut kind_defs, log);
    kind_defs
}

fn resolve_section(section: &mut Node, what: &str, log: &mut Log) {
    let written = section.clone();
    let tables: Vec<_> = written.entries().iter().filter(|it| it.node.is_table()).collect();
    let members =
        tables.iter().map(|it| (it.key.as_str(), &it.node, likes(&it.node).iter().collect()));
    let mut inheritance = Inheritance::new(members.collect(), |_| true, what, log);
    let entries = section.entries_mut().iter_mut().filter(|it| it.node.is_table());
    for (index, entry) in entries.enumerate().filter(|it| it.1.node.get("like").is_some()) {
        entry.node = inheritance.merged(index, &[], log).0;
        // One being may weigh both in one step, and their chances must not be the same throw.
        entry.node.rename_rolls(Dice::name(&entry.key));
    }
}

fn resolve_kinds(kind_defs: &mut [KindDef], log: &mut Log) {
    let written: Vec<_> = kind_defs.iter().map(|it| (it.key.clone(), it.node.clone())).collect();
    let members = kind_defs.iter().zip(&written).map(|(design, (key, node))| {
        let kind = node.get("kind").filter(|_| design.placed);
        if design.placed && !design.is_the_world && kind.is_none() {
            log.add(design.place, format!("`{key}` needs a `kind`"));
        }
        (key.as_str(), node, kind.into_iter().chain(likes(node)).collect())
    });
    let members = members.collect();
    let mut inheritance = Inheritance::new(members, |at| !kind_defs[at].placed, "kind", log);
    for index in 0..kind_defs.len() {
        let (node, ancestry) =
            inheritance.merged(index, &["count", "markers", "members", "plural", "like"], log);
        for at in ancestry {
            kind_defs[at].family = kind_defs[at].family | KindSet::of(KindId(index as u8));
        }
        kind_defs[index].node = node;
        kind_defs[index].parent = inheritance.parent(index).map(|at| KindId(at as u8));
    }
}

/// A set of tables, each of which may be like others of them.
struct Inheritance<'n> {
    names: Vec<&'n str>,
    tables: Vec<&'n Node>,
    /// For each, those that it is like, with where it says so.
    parents: Vec<Vec<(usize, Place)>>,
}

impl<'n> Inheritance<'n> {
    /// Each member is its name, its table and the nodes that name what it is like. Only those that are
    /// `open` can be named, and `what` is what those are, for a message.
    fn new(
        members: Vec<(&'n str, &'n Node, Vec<&Node>)>,
        open: impl Fn(usize) -> bool,
        what: &str,
        log: &mut Log,
    ) -> Self {
        let names: Vec<_> = members.iter().map(|member| member.0).collect();
        let tables = members.iter().map(|member| member.1).collect();
        let known = || (0..names.len()).filter(|&at| open(at));
        let mut find = |node: &Node| {
            let name = node.text().unwrap_or_default();
            let found = known().find(|&at| names[at] == name);
            if found.is_none() {
                log.add(node.place, log.unknown(what, name, known().map(|at| names[at])));
            }
            Some((found?, node.place))
        };
        let parents = members
            .into_iter()
            .map(|(.., likes)| likes.into_iter().filter_map(&mut find).collect());
        let parents = parents.collect();
        Self { names, tables, parents }
    }

    /// The first that a member is like.
    fn parent(&self, member: usize) -> Option<usize> {
        self.parents[member].first().map(|parent| parent.0)
    }

    /// A member's table, laid over those of its ancestors, none of which hands down the keys `own`.
    /// Also gives those ancestors and then itself, each once and after all that it is like.
    fn merged(&mut self, member: usize, own: &[&str], log: &mut Log) -> (Node, Vec<usize>) {
        let (mut node, mut line) = (Node::empty(self.tables[member].place), Vec::new());
        self.trace(member, &mut Vec::new(), &mut line, log);
        for &at in &line {
            node.remove(own);
            node.merge(self.tables[at], &mut |_, _| {});
        }
        (node, line)
    }

    fn trace(
        &mut self,
        member: usize,
        path: &mut Vec<usize>,
        line: &mut Vec<usize>,
        log: &mut Log,
    ) {
        path.push(member);
        for (parent, place) in self.parents[member].clone() {
            let fault = if let Some(start) = path.iter().position(|&seen| seen == parent) {
                let circle = path[start..].iter().chain([&parent]).map(|&at| self.names[at]);
                format!("`like` goes round in a circle: {}", circle.collect::<Vec<_>>().join(" → "))
            } else if line.contains(&parent) {
                continue;
            } else if path.len() + line.len() >= LONGEST_LINE {
                format!("`like` leads to more than {LONGEST_LINE} others")
            } else {
                self.trace(parent, path, line, log);
                continue;
            };
            log.add(place, fault);
            self.parents[member].retain(|&(other, _)| other != parent);
        }
        path.pop();
        line.push(member);
    }
}

/// The names that a table gives under `like`.
fn likes(table: &Node) -> &[Node] {
    table.get("like").map_or(&[], Node::items)
}
