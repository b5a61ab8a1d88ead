//! What activities and scenes have in common: `like`, `opening`, `group` and `facts`.

use super::checker::{Checker, Typed};
use super::facts::Fact;
use super::likeness::{Likeness, likes};
use super::mistake::Log;
use super::reader::Reader;
use super::tree::{Entry, Node};
use crate::formula::{Dice, Expr, Symbol, Type, Value};
use crate::social::Subject;

/// The keys that both take.
pub(super) const DOING_KEYS: &[&str] = &["like", "opening", GROUP, "facts"];
const GROUP: &str = "group";

/// Lays each activity and scene over those that it is `like`.
pub(super) fn copy_likes(root: &mut Node, log: &mut Log) {
    for (key, what) in [("activities", "activity"), ("scenes", "scene")] {
        let Some(section) = root.get_mut(key) else { continue };
        let written = section.clone();
        let tables: Vec<_> = written.entries().iter().filter(|it| it.node.is_table()).collect();
        let members = tables.iter().map(|it| (it.key.as_str(), likes(&it.node).iter().collect()));
        let mut likeness = Likeness::new(members.collect(), |_| true, what, log);
        let entries = section.entries_mut().iter_mut().filter(|it| it.node.is_table());
        for (index, entry) in entries.enumerate().filter(|it| it.1.node.get("like").is_some()) {
            entry.node = Node::empty(entry.node.place);
            for at in likeness.line(index, log) {
                entry.node.merge(&tables[at].node, &mut |_, _| {});
            }
            // One being may weigh both in one step, and their chances must not be the same throw.
            entry.node.rename_rolls(Dice::name(&entry.key));
        }
    }
}

impl<'t> Reader<'t> {
    fn doings(&self) -> Vec<&'t Entry> {
        self.activities.iter().chain(&self.scenes).copied().collect()
    }

    /// The scene that an activity proposes.
    pub(super) fn proposal(&mut self, activity: &Entry) -> Option<usize> {
        let node = activity.node.get("scene").filter(|scene| !scene.is_off())?;
        self.invited_scene(node)
    }

    pub(super) fn invited_scene(&mut self, node: &Node) -> Option<usize> {
        let scene = self.entry_named(node, "scene", &self.scenes.clone())?;
        if self.scenes[scene].node.get("cast").and_then(Node::text) != Some("invited") {
            self.fail(node.place, "only a scene with `cast = \"invited\"` can be invited to");
            return None;
        }
        Some(scene)
    }

    /// An activity that proposes a scene has that scene's group and facts.
    pub(super) fn read_doings(&mut self) {
        let (mut facts, mut groups) = (Vec::new(), Vec::<String>::new());
        for (index, entry) in self.doings().into_iter().enumerate() {
            let scene = (index < self.activities.len()).then(|| self.proposal(entry)).flatten();
            let node = &scene.map_or(entry, |scene| self.scenes[scene]).node;
            if let Some(group) = node.get(GROUP).filter(|group| !group.is_off())
                && let Some(name) = self.text(group)
            {
                self.check_name(name, group.place);
                let pair = (self.symbol(&entry.key), self.symbol(name));
                self.rules.bonds.groups.push(pair);
                groups.extend(Some(name.into()).filter(|name| !groups.contains(name)));
            }
            self.read_facts(&mut facts, (&entry.key, node), GROUP);
        }
        let values = self.rules.bonds.groups.iter().map(|&(doing, group)| (doing, group.into()));
        facts.insert(
            0,
            Fact { name: GROUP, of: Type::Choice(groups.into()), values: values.collect() },
        );
        self.doing_facts = facts;
    }

    /// The type of `activity`.
    pub(super) fn any_doing(&self) -> Type {
        Type::Choice(self.doings().iter().map(|entry| entry.key.clone()).collect())
    }

    /// The type of a name of an activity, a scene or a group of them.
    pub(super) fn any_doing_or_group(&self) -> Type {
        let groups = self.doing_facts.first().map(|group| &group.of);
        groups.and_then(|groups| self.any_doing().join(groups)).unwrap_or(self.any_doing())
    }
}

impl Checker<'_, '_> {
    /// The subject of a bond, if this names an activity, a scene or a group of them.
    pub(super) fn doing_as_subject(&self, typed: &Typed) -> Option<Expr> {
        let subject = |name: Value, _| match name.symbol() {
            Symbol::EMPTY => Value::NONE,
            symbol => Subject::of_doing(symbol).0,
        };
        let name = self.converted(typed, &self.reader.any_doing_or_group());
        let name = name.filter(|_| matches!(typed.of, Type::Choice(_)))?;
        Some(Expr::binary(subject, name, Expr::NONE))
    }
}
