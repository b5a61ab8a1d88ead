//! Lists the kinds and placed beings that a world declares.

use super::diagnostics::{Log, Place};
use super::tree::{Entry, Item, Node};
use liveling_formula::{KindId, KindSet};
use rustc_hash::FxHashSet;

/// The kind that visitors are made from. A world that does not declare it gets one with no body.
pub(crate) const VISITOR: &str = "visitor";

/// What formulas and hosts call the thing that holds the world's own `[fields]`.
const WORLD: &str = "world";

/// A kind, or one placed being of the cast, before its formulas are read.
pub struct KindDef {
    pub key: String,
    pub plural: String,
    pub place: Place,
    pub node: Node,
    pub placed: bool,
    /// Whether it is the thing that holds the world's own `[fields]`.
    pub is_the_world: bool,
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
        is_the_world: false,
        parent: None,
        family: KindSet::EMPTY,
    };
    let most = KindSet::ROOM - 1 - usize::from(root.get("fields").is_some());
    let members = members_of_cast(root, most);
    for (section, placed) in [("kinds", false), ("cast", true)] {
        let Some(section) = root.get(section) else { continue };
        if !section.is_table() {
            log.add(section.place, "expected a table for each, as in `[kinds.NAME]`");
        }
        for entry in section.entries().iter().filter(|entry| !entry.node.is_off()) {
            if placed && members.contains(&*entry.key) {
                continue;
            } else if kind_defs.len() == most {
                let fix = "one of the `cast` counts if it gives more than its `kind`, `at`, `facing`, `label` and the values of `fields`";
                log.add(entry.place, format!("a world has at most {most} kinds: {fix}"));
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
    if let Some(fields) = root.entries().iter().find(|it| it.key == "fields") {
        if let Some(other) = kind_defs.iter().find(|design| design.key == WORLD) {
            log.add(other.place, "in a world with `[fields]`, the name `world` stands for those");
        }
        let entry = |key: &str, item| Entry {
            key: key.into(),
            node: Node { item, ..fields.node },
            ..*fields
        };
        let keys = vec![
            fields.clone(),
            entry("thing", Item::Switch(true)),
            entry("at", Item::Text("centre".into())),
        ];
        kind_defs
            .push(KindDef { is_the_world: true, ..design(&entry(WORLD, Item::Table(keys)), true) });
    }
    kind_defs
}

/// Those of the cast who are read as members of their kinds, because there is no room for all to be
/// kinds of their own. Below that they are kinds, as the ids in stored worlds need them to be.
fn members_of_cast(root: &Node, most: usize) -> FxHashSet<&str> {
    let [kinds, cast] = ["kinds", "cast"].map(|key| {
        root.get(key).map_or(&[][..], Node::entries).iter().filter(|it| !it.node.is_off())
    });
    if kinds.count() + cast.clone().count() <= most {
        return FxHashSet::default();
    }
    let mut named_as_kinds = FxHashSet::from_iter([VISITOR]);
    kinds_named_in(root, "", &mut named_as_kinds);
    let is_plain = |entry: &Entry| match &*entry.key {
        "fields" => gives_only_values(&entry.node),
        key => ["kind", "at", "facing", "label"].contains(&key),
    };
    let plain =
        cast.filter(|it| it.node.get("kind").is_some() && it.node.entries().iter().all(is_plain));
    plain.map(|it| &*it.key).filter(|key| !named_as_kinds.contains(key)).collect()
}

fn gives_only_values(fields: &Node) -> bool {
    fields.entries().iter().all(|field| match field.node.is_record() {
        true => gives_only_values(&field.node),
        false => field.node.entries().iter().all(|it| it.key == "value"),
    })
}

fn kinds_named_in<'n>(node: &'n Node, key: &str, found: &mut FxHashSet<&'n str>) {
    match &node.item {
        Item::Text(text)
            if ["who", "kind", "type", "near", "kept", "public", "spawn", "roles"]
                .contains(&key) =>
        {
            found.insert(text);
        }
        Item::List(items) => items.iter().for_each(|item| kinds_named_in(item, key, found)),
        _ => {
            for entry in node.entries() {
                let key = if key == "roles" && !entry.node.is_table() { key } else { &entry.key };
                kinds_named_in(&entry.node, key, found);
            }
        }
    }
}

/// By the regular rules of English.
fn plural(name: &str) -> String {
    match name.strip_suffix('y').filter(|stem| !stem.ends_with(['a', 'e', 'i', 'o', 'u'])) {
        Some(stem) => format!("{stem}ies"),
        None if ["s", "x", "sh", "ch"].iter().any(|end| name.ends_with(end)) => format!("{name}es"),
        None => format!("{name}s"),
    }
}
