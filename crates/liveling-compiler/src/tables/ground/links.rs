//! Reads `[links]`, and the drops and jumps that `[navigation]` asks to have found.

use super::navigation;
use crate::reader::{Reader, Table};
use crate::syntax::tree::{Entry, Node};
use glam::{Vec3, Vec3Swizzles};
use liveling_formula::{Dims, KindSet, Type};
use liveling_nav::{Ledges, LinkKind, LinkPlan, NavMesh};

const MOST_LINKS: usize = 1000;
/// In metres.
const LONGEST_LEAP: f64 = 20.0;
const KINDS: [(&str, LinkKind); 3] =
    [("ladder", LinkKind::Ladder), ("drop", LinkKind::Drop), ("jump", LinkKind::Jump)];

pub(super) fn read(reader: &mut Reader, world: Table) {
    let entries = reader.named(world.get("links"));
    if let Some(extra) = entries.get(MOST_LINKS) {
        reader.fail(extra.place, format!("a world has at most {MOST_LINKS} links"));
    }
    let links = entries
        .into_iter()
        .take(MOST_LINKS)
        .zip(0..)
        .filter_map(|(entry, key)| link(reader, entry, key));
    let links = links.collect();
    let node = world.get("navigation").and_then(|it| it.get("ledges")).filter(|it| !it.is_off());
    let table = node.map(|node| reader.table(node, "ledges"));
    if let Some(node) = node.filter(|_| reader.rules.level.is_none() && reader.log.is_empty()) {
        reader.fail(node.place, "only a ground with a `level` has ledges");
    }
    let [drop, jump] = ["drop", "jump"].map(|key| {
        navigation::read_single(
            reader,
            table.and_then(|it| it.get(key)),
            Dims::LENGTH,
            [0.0, LONGEST_LEAP],
        )
        .unwrap_or(0.0)
    });
    let leapers = users(reader, table.and_then(|it| it.get("who")));
    if let Some(navigation) = &mut reader.rules.navigation {
        (navigation.links, navigation.ledges, navigation.leapers) =
            (links, Ledges { drop, jump }, leapers);
    }
}

fn users(reader: &mut Reader, who: Option<&Node>) -> KindSet {
    who.and_then(|who| reader.kinds(who)).unwrap_or(reader.every_kind())
}

fn link(reader: &mut Reader, entry: &Entry, key: u32) -> Option<(String, LinkPlan, KindSet)> {
    navigation::needs_navigation(reader, &entry.node, "a link");
    let table = reader.table(&entry.node, "link");
    let [from, to] =
        ["from", "to"].map(|key| reader.required(table, key).and_then(|it| end(reader, it)));
    let kind = reader
        .required(table, "by")
        .and_then(|it| reader.choice(it, "way to cross", &KINDS.map(|it| it.0)));
    let (kind, who) = (KINDS[kind?].1, users(reader, table.get("who")));
    let both_ways =
        table.get("both_ways").map_or(kind != LinkKind::Drop, |it| reader.switch(Some(it)));
    Some((entry.key.clone(), LinkPlan { ends: [from?, to?], kind, both_ways, key }, who))
}

fn end(reader: &mut Reader, node: &Node) -> Option<Vec3> {
    let point = reader.fixed(node, &Type::POINT)?.point()?;
    if point.height.is_none() && reader.rules.level.is_some() {
        reader.fail(node.place, "on a level a link's end needs its height, as in `[x, y, z]`");
    }
    Some(point.at.extend(point.height.unwrap_or(0.0)).xzy())
}

/// Reports each end of a link that nobody can stand at.
pub(super) fn check_ends(reader: &mut Reader, links: Option<&Node>, mesh: &NavMesh) {
    let plans = reader.rules.navigation.iter().flat_map(|it| &it.links);
    let ends = plans.flat_map(|(name, plan, _)| {
        ["from", "to"].into_iter().zip(plan.ends).map(move |it| (name, it))
    });
    let astray = ends.filter(|(_, (_, end))| mesh.link_end(*end).is_none());
    let places: Vec<_> =
        astray.filter_map(|(name, (key, _))| Some(links?.get(name)?.get(key)?.place)).collect();
    for place in places {
        reader.fail(place, "there is no walkable floor within a metre of this point");
    }
}
