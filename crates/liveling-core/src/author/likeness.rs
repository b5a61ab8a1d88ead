//! Follows `like` from one table to the next, for kinds, activities and scenes alike.

use super::mistake::{Log, Place, suggestion};
use super::tree::Node;

/// How many may each be `like` the next.
const LONGEST_LINE: usize = 128;

/// A set of tables, each of which may be like others of them.
pub(super) struct Likeness<'n> {
    names: Vec<&'n str>,
    /// For each, those that it is like, with where it says so.
    parents: Vec<Vec<(usize, Place)>>,
}

impl<'n> Likeness<'n> {
    /// Each member is its name and the nodes that name what it is like. Only those that are
    /// `open` can be named, and `what` is what those are, for a message.
    pub fn new(
        members: Vec<(&'n str, Vec<&Node>)>,
        open: impl Fn(usize) -> bool,
        what: &str,
        log: &mut Log,
    ) -> Self {
        let names: Vec<_> = members.iter().map(|member| member.0).collect();
        let known = || (0..names.len()).filter(|&at| open(at));
        let mut find = |node: &Node| {
            let name = node.text().unwrap_or_default();
            let found = known().find(|&at| names[at] == name);
            if found.is_none() {
                let hint = suggestion(name, known().map(|at| names[at]));
                log.add(node.place, format!("no {what} is called `{name}`{hint}"));
            }
            Some((found?, node.place))
        };
        let parents =
            members.into_iter().map(|(_, likes)| likes.into_iter().filter_map(&mut find).collect());
        let parents = parents.collect();
        Self { names, parents }
    }

    /// The first that a member is like.
    pub fn parent(&self, member: usize) -> Option<usize> {
        self.parents[member].first().map(|parent| parent.0)
    }

    /// A member's ancestors and then itself, each once and after all that it is like.
    pub fn line(&mut self, member: usize, log: &mut Log) -> Vec<usize> {
        let mut line = Vec::new();
        self.trace(member, &mut Vec::new(), &mut line, log);
        line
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
pub(super) fn likes(table: &Node) -> &[Node] {
    table.get("like").map_or(&[], Node::items)
}
