//! What activities and scenes have in common: `opening`, `group` and `facts`.

use crate::formulas::checker::{Checker, Typed};
use crate::formulas::facts::{self, Fact};
use crate::reader::Reader;
use crate::syntax::tree::{Entry, Node};
use liveling_formula::{Expr, Symbol, Type, Value};
use liveling_sim::social::Subject;

const GROUP: &str = "group";

fn behaviours<'t>(reader: &Reader<'t>) -> Vec<&'t Entry> {
    reader.activities.iter().chain(&reader.scenes).copied().collect()
}

/// The scene that an activity proposes.
pub(crate) fn read_proposal(reader: &mut Reader, activity: &Entry) -> Option<usize> {
    let node = activity.node.get("scene").filter(|scene| !scene.is_off())?;
    invited_scene(reader, node)
}

pub(crate) fn invited_scene(reader: &mut Reader, node: &Node) -> Option<usize> {
    let scene = reader.entry_named(node, "scene", &reader.scenes.clone())?;
    if reader.scenes[scene].node.get("cast").and_then(Node::text) != Some("invited") {
        reader.fail(node.place, "only a scene with `cast = \"invited\"` can be invited to");
        return None;
    }
    Some(scene)
}

/// An activity that proposes a scene has that scene's group and facts.
pub(crate) fn read(reader: &mut Reader) {
    let (mut facts, mut groups) = (Vec::new(), Vec::<String>::new());
    for (index, entry) in behaviours(reader).into_iter().enumerate() {
        let scene =
            (index < reader.activities.len()).then(|| read_proposal(reader, entry)).flatten();
        let node = &scene.map_or(entry, |scene| reader.scenes[scene]).node;
        if let Some(group) = node.get(GROUP).filter(|group| !group.is_off())
            && let Some(name) = reader.text(group)
        {
            reader.check_name(name, group.place);
            let pair = (reader.symbol(&entry.key), reader.symbol(name));
            reader.rules.bonds.groups.push(pair);
            groups.extend(Some(name.into()).filter(|name| !groups.contains(name)));
        }
        facts::read(reader, &mut facts, (&entry.key, node), GROUP);
    }
    let values = reader.rules.bonds.groups.iter().map(|&(doing, group)| (doing, group.into()));
    facts
        .insert(0, Fact { name: GROUP, of: Type::Choice(groups.into()), values: values.collect() });
    reader.behaviour_facts = facts;
}

/// The type of `activity`.
pub(crate) fn any_behaviour(reader: &Reader) -> Type {
    Type::Choice(behaviours(reader).iter().map(|entry| entry.key.clone()).collect())
}

/// The type of a name of an activity, a scene or a group of them.
pub(crate) fn any_behaviour_or_group(reader: &Reader) -> Type {
    let groups = reader.behaviour_facts.first().map(|group| &group.of);
    groups.and_then(|groups| any_behaviour(reader).join(groups)).unwrap_or(any_behaviour(reader))
}

impl Checker<'_, '_> {
    /// The subject of a bond, if this names an activity, a scene or a group of them.
    pub(crate) fn behaviour_as_subject(&self, typed: &Typed) -> Option<Expr> {
        let subject = |name: Value, _| match name.symbol() {
            Symbol::EMPTY => Value::NONE,
            symbol => Subject::of_behaviour(symbol).0,
        };
        let name = self.converted(typed, &any_behaviour_or_group(self.reader));
        let name = name.filter(|_| matches!(typed.of, Type::Choice(_)))?;
        Some(Expr::binary(subject, name, Expr::NONE))
    }
}
