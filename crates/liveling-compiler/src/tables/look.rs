//! Reads `[look]`.

use super::{body, flat, params};
use crate::formulas::context::Context;
use crate::reader::{Reader, Table};
use crate::syntax::tree::Node;
use glam::Vec3;
use liveling_formula::{Colour, Dims, Type};
use liveling_recipes::{Cover, Daylight, Design, Look, Paving, Surface};

/// Each cover is built and scattered for every viewer, so there is a limit.
const MOST_COVERS: usize = 32;
/// The viewer's shader has room for this many in each of nine patches.
const MOST_PAVINGS: usize = 16;
/// Each with its usual colour.
pub(crate) const SURFACES: [(&str, Surface, [u8; 3]); 4] = [
    ("flags", Surface::Flags, [0xd2, 0xc3, 0xa9]),
    ("gravel", Surface::Gravel, [0xd8, 0xc6, 0xa4]),
    ("earth", Surface::Earth, [0xb9, 0x97, 0x6b]),
    ("boards", Surface::Boards, [0xb0, 0x86, 0x58]),
];
/// The keys that mean nothing without a `sun`.
const DAYLIT: [&str; 3] = ["clouds", "country", "lawn"];

pub(crate) fn read(reader: &mut Reader, node: Option<&Node>) {
    let Some(node) = node else { return };
    let table =
        reader.table_without(node, "look", if reader.rules.flat { &[] } else { &flat::OF_LOOK });
    let keys = ["sky", "haze", "ground", "patches", "shade", "accent"];
    let mut look = Look::default();
    let Look { sky, haze, ground, patches, shade, accent, .. } = &mut look;
    for (key, colour) in keys.into_iter().zip([sky, haze, ground, patches, shade, accent]) {
        if let Some(value) = table.get(key).and_then(|node| reader.fixed(node, &Type::Colour)) {
            *colour = value.colour();
        }
    }
    let wind = table.get("wind").and_then(|node| reader.number(node, Dims::PLAIN, [0.0, 3.0]));
    look.wind = wind.map_or(look.wind, |wind| wind as f32);

    let covers = reader.named(table.get("cover"));
    if let Some(extra) = covers.get(MOST_COVERS) {
        reader.fail(extra.place, format!("a look has at most {MOST_COVERS} kinds of cover"));
    }
    look.cover = covers.into_iter().filter_map(|entry| read_cover(reader, &entry.node)).collect();
    look.daylight = read_daylight(reader, table);
    look.walls = read_linings(reader, table.get("walls"));
    look.areas = read_pavings(reader, table.get("areas"));
    look.footfalls = reader.switch(table.get("footfalls"));
    look.transparent = reader.switch(table.get("transparent"));
    reader.presentation.look = look;
    flat::read_flat_look(reader, table);
}

fn read_cover(reader: &mut Reader, node: &Node) -> Option<Cover> {
    let table = reader.table(node, "cover");
    let density = table.get("density").and_then(|it| reader.number(it, Dims::PLAIN, [0.0, 20.0]));
    let cluster = table.get("cluster").and_then(|it| reader.whole(it, [1.0, 20.0]));
    let outside = reader.switch(table.get("outside"));

    let body = reader.required(table, "body")?;
    Some(Cover {
        design: constant_body(reader, body)?,
        density: density.unwrap_or(0.5) as f32,
        cluster: cluster.unwrap_or(1) as u32,
        outside,
    })
}

fn constant_body(reader: &mut Reader, node: &Node) -> Option<Design> {
    let mistakes = reader.log.count();
    let plan = body::read_body(reader, node, &Context::default(), &["make"])?;
    (reader.log.count() == mistakes)
        .then(|| params::made_once(reader, node, plan.recipe.name, &plan.settings))
}

fn colour_of(reader: &mut Reader, node: Option<&Node>) -> Option<Colour> {
    Some(reader.fixed(node?, &Type::Colour)?.colour())
}

fn read_daylight(reader: &mut Reader, look: Table) -> Option<Daylight> {
    let Some(node) = look.get("sun").filter(|sun| !sun.is_off()) else {
        let stray = DAYLIT.into_iter().filter(|_| look.get("sun").is_none());
        for (key, node) in stray.filter_map(|key| Some((key, look.get(key)?))) {
            reader.fail(node.place, format!("`{key}` shows only in a look that has a `sun`"));
        }
        return None;
    };
    if reader.rules.flat {
        reader.fail(node.place, "a `canvas` cannot have a `sun`");
    }
    let sun = reader.table(node, "sun");
    let has_clock = reader.rules.clock.pace != 1.0 || reader.rules.clock.starts.is_some();
    let moves = sun.get("moves").map_or(has_clock, |it| reader.switch(Some(it)));
    let country = look.get("country").map(|node| reader.table(node, "country"));
    let of_country = |key| country.and_then(|table| table.get(key));
    let mut number = |node: Option<&Node>, dims, range, usual: f64| {
        node.and_then(|node| reader.number(node, dims, range)).unwrap_or(usual) as f32
    };
    let mut angle = |key, range: [f64; 2], usual: f64| {
        libm::sincosf(number(
            sun.get(key),
            Dims::PLAIN,
            range.map(f64::to_radians),
            usual.to_radians(),
        ))
    };
    let ((east, north), (up, level)) =
        (angle("bearing", [0.0, 360.0], 225.0), angle("height", [5.0, 85.0], 25.0));
    Some(Daylight {
        toward: Vec3::new(east * level, up, -north * level),
        moves,
        clouds: number(look.get("clouds"), Dims::PLAIN, [0.0, 1.0], 0.0),
        lawn: number(look.get("lawn"), Dims::LENGTH, [0.0, 0.6], 0.0),
        hills: number(of_country("hills"), Dims::LENGTH, [0.0, 200.0], 0.0),
        woods: colour_of(reader, of_country("woods")),
        colour: colour_of(reader, sun.get("colour")).unwrap_or(Colour([0xff, 0xee, 0xcc])),
    })
}

/// The entries of a table, each with its place among the `known` walls or areas, in that order.
fn of_known<'n>(
    reader: &mut Reader,
    node: Option<&'n Node>,
    what: &str,
    known: &[String],
) -> Vec<(usize, &'n Node)> {
    let mut found = Vec::new();
    for entry in reader.named(node).into_iter().filter(|entry| !entry.node.is_off()) {
        match known.iter().position(|name| *name == entry.key) {
            Some(index) => found.push((index, &entry.node)),
            None => {
                let hint =
                    liveling_formula::suggestion(&entry.key, known.iter().map(String::as_str));
                reader.fail(entry.place, format!("no {what} is called `{}`{hint}", entry.key));
            }
        }
    }
    found.sort_by_key(|entry| entry.0);
    found
}

fn read_linings(reader: &mut Reader, node: Option<&Node>) -> Vec<(usize, Design)> {
    let known: Vec<_> = reader.rules.walls.iter().map(|wall| wall.name.clone()).collect();
    let mut linings = Vec::new();
    for (wall, node) in of_known(reader, node, "wall", &known) {
        let Some(design) = constant_body(reader, node) else { continue };
        let recipe = reader.recipes.iter().find(|recipe| recipe.name == design.make);
        if !recipe.is_some_and(|it| it.params.iter().any(|param| param.name == "length")) {
            reader.fail(
                node.place,
                format!("a `{}` has no `length`, so it cannot line a wall", design.make),
            );
        }
        linings.push((wall, design));
    }
    linings
}

fn read_pavings(reader: &mut Reader, node: Option<&Node>) -> Vec<(usize, Paving)> {
    let known: Vec<_> = reader.rules.areas.iter().map(|area| area.name.clone()).collect();
    let entries = of_known(reader, node, "area", &known);
    if let Some((_, extra)) = entries.get(MOST_PAVINGS) {
        reader.fail(extra.place, format!("a look draws at most {MOST_PAVINGS} areas"));
    }
    let paving = |(area, node)| {
        let table = reader.table(node, "paving");
        let (colour, word) =
            (colour_of(reader, table.get("colour")), reader.required(table, "surface")?);
        let (_, surface, usual) =
            SURFACES[reader.choice(word, "surface", &SURFACES.map(|it| it.0))?];
        Some((area, Paving { surface, colour: colour.unwrap_or(Colour(usual)).unit() }))
    };
    entries.into_iter().filter_map(paving).collect()
}
