//! Reads `[navigation]`, a level, and what a kind has to say to them.

use crate::reader::{Reader, Table};
use crate::syntax::source::assets;
use crate::syntax::tree::{Item, Node};
use glam::{Vec2, Vec3Swizzles};
use liveling_assets::LevelFile;
use liveling_formula::{Dice, Dims, Expr, KindId, Type};
use liveling_nav::{Settings, check_size};
use liveling_sim::motion::SolidShape;
use liveling_sim::space::{Ground, Land, Layout, Navigation};

/// In metres.
const USUAL_NOTICE: f32 = 3.6;
/// What a metre may cost.
pub(crate) const COST: [f64; 2] = [0.01, 1000.0];
/// The heights that a floor may have, in metres.
pub(crate) const FLOOR: [f64; 2] = [-10_000.0, 10_000.0];
/// The sizes that a solid or a wall may have, in metres.
pub(crate) const BUILT: [f64; 2] = [0.01, 1000.0];

pub(crate) fn read_single(
    reader: &mut Reader,
    node: Option<&Node>,
    dims: Dims,
    range: [f64; 2],
) -> Option<f32> {
    Some(reader.number(node?, dims, range)? as f32)
}

/// The width and the depth of something built.
pub(crate) fn read_sides(reader: &mut Reader, node: &Node) -> Option<Vec2> {
    let sides = reader.fixed(node, &Type::POINT)?.vector()?;
    for side in sides.to_array() {
        reader.check_range(node, &Expr::constant(side), Dims::LENGTH, BUILT);
    }
    Some(sides.clamp(Vec2::splat(BUILT[0] as f32), Vec2::splat(BUILT[1] as f32)))
}

/// Reports something that means nothing in a world with no `[navigation]`.
pub(crate) fn needs_navigation(reader: &mut Reader, node: &Node, what: &str) {
    if reader.rules.navigation.is_none() {
        reader
            .fail(node.place, format!("{what} needs a mesh to walk on: add a line `[navigation]`"));
    }
}

pub(crate) fn read(reader: &mut Reader, node: &Node) {
    let table = reader.table(node, "navigation");
    if reader.rules.flat {
        reader.fail(node.place, "a `canvas` cannot have `[navigation]`");
    }
    let agent = table.get("agent").map(|it| reader.table(it, "agent"));
    let cell = table.get("cell").map(|it| reader.table(it, "cell"));
    let (mut settings, mut notice) = (Settings::default(), USUAL_NOTICE);
    let numbers = [
        (agent, "radius", Dims::LENGTH, [0.0, 10.0], &mut settings.radius),
        (agent, "height", Dims::LENGTH, [0.05, 20.0], &mut settings.height),
        (agent, "step", Dims::LENGTH, [0.0, 10.0], &mut settings.step),
        (agent, "slope", Dims::PLAIN, [1_f64, 75.0].map(f64::to_radians), &mut settings.slope),
        (cell, "width", Dims::LENGTH, [0.02, 10.0], &mut settings.cell_width),
        (cell, "height", Dims::LENGTH, [0.01, 5.0], &mut settings.cell_height),
        (Some(table), "cost", Dims::PLAIN, COST, &mut settings.cost),
        (Some(table), "notice", Dims::LENGTH, [0.0, 100.0], &mut notice),
    ];
    for (table, key, dims, range, number) in numbers {
        *number =
            read_single(reader, table.and_then(|it| it.get(key)), dims, range).unwrap_or(*number);
    }
    if let Err(why) = settings.check() {
        reader.fail(node.place, why);
    }
    reader.rules.navigation = Some(Navigation {
        settings,
        shares_radius: agent.is_some_and(|agent| agent.get("radius").is_some()),
        notice,
        crowding: table.get("crowding").is_none_or(|it| reader.switch(Some(it))),
        ..Navigation::default()
    });
}

/// A level gives the ground its size and its centre.
pub(crate) fn read_level(reader: &mut Reader, node: &Node, ground: Table) {
    needs_navigation(reader, node, "a `level`");
    for key in ["hills", "centre", "grows"] {
        if let Some(other) =
            ground.get(key).filter(|it| !it.is_off() && it.place.file == node.place.file)
        {
            reader.fail(other.place, format!("a ground with a `level` has no `{key}`"));
        }
    }
    let Some(asset) = assets::read_level(reader, node) else { return };
    let beside = |file: &str| Ok(reader.source.asset(&asset.name, file)?.bytes.to_vec());
    let file = LevelFile::open(&asset.name, &asset.bytes, &beside);
    match file.and_then(|file| super::markers::read(reader, &asset.name, file)) {
        Ok((level, art)) => {
            reader.presentation.files.extend(art.model.iter().map(|model| model.file.clone()));
            reader.presentation.level = Some(art);
            let [low, high] = level.bounds().map(Vec3Swizzles::xz);
            let (centre, size) = (low.midpoint(high), (high - low).max(Vec2::splat(0.1)));
            reader.rules.ground = Ground { centre, size, disc: false, grows: false };
            (reader.rules.level, reader.rules.hills) = (Some(level), None);
        }
        Err(why) => reader.fail(node.place, why),
    }
}

/// Reports a ground that can have no mesh, as far as that is the same for every seed.
pub(crate) fn check_site(reader: &mut Reader, node: &Node, world: Table) {
    let (rules, land) = (&reader.rules, Land::new(reader.rules.ground, 1, false));
    let Some(navigation) = rules.navigation.as_ref().filter(|_| reader.log.is_empty()) else {
        return;
    };
    let failure = match rules.hills {
        Some(hills) => {
            check_size(land.patch_size().extend(hills.height).xzy(), &navigation.settings).err()
        }
        None => {
            let layout = Layout { land: &land, hills: Dice::new(0), pieces: Vec::new() };
            let baked = navigation.baked(rules, &layout, None);
            if baked.failure.is_none() {
                super::links::check_ends(reader, world.get("links"), baked.usual());
            }
            baked.failure.clone()
        }
    };
    if let Some(why) = failure {
        reader.fail(node.place, why);
    }
}

/// What a `solid` says, if it is a table.
pub(crate) fn read_bulk(reader: &mut Reader, kind: Table) -> SolidShape {
    let Some(node) = kind.get("solid").filter(|solid| solid.is_table()) else {
        return SolidShape::default();
    };
    needs_navigation(
        reader,
        node,
        "a solid with a `size` or a `height`, or one that is `furniture`,",
    );
    let table = reader.table(node, "solid");
    let size = table.get("size").map(|size| read_sides(reader, size).unwrap_or(Vec2::ONE));
    if let Some(other) = ["top_speed", "hover", "radius"]
        .into_iter()
        .find(|key| kind.get(key).is_some())
        .filter(|_| size.is_some())
    {
        reader.fail(
            node.place,
            format!("a solid with a `size` is a box that stays put, and has no `{other}`"),
        );
    }
    let furniture = match table.get("furniture") {
        Some(depth) if matches!(depth.item, Item::Text(_) | Item::Number(_)) => {
            read_single(reader, Some(depth), Dims::LENGTH, BUILT)
        }
        switch => reader.switch(switch).then_some(f32::INFINITY),
    };
    let mut moving =
        ["top_speed", "hover"].into_iter().filter(|_| furniture.is_some() && size.is_none());
    if let Some(other) = moving.find(|key| kind.get(key).is_some()) {
        reader.fail(node.place, format!("`furniture` stays put, and has no `{other}`"));
    }
    SolidShape {
        size,
        height: read_single(reader, table.get("height"), Dims::LENGTH, BUILT),
        furniture,
    }
}

/// A kind's `floor`.
pub(crate) fn read_floor(reader: &mut Reader, node: Option<&Node>) -> Option<f32> {
    if let Some(node) = node.filter(|_| reader.rules.level.is_none() && reader.log.is_empty()) {
        reader.fail(node.place, "only a ground with a `level` has floors to choose from");
    }
    read_single(reader, node, Dims::LENGTH, FLOOR)
}

/// A kind's `height`.
pub(crate) fn read_headroom(reader: &mut Reader, node: Option<&Node>) -> Option<f32> {
    needs_navigation(reader, node?, "a `height`");
    let cell = f64::from(reader.rules.navigation.as_ref()?.settings.cell_height);
    let height = read_single(reader, node, Dims::LENGTH, [0.01, 250.0 * cell])?;
    // Nobody is measured as less than three cells.
    Some(height.max(3.001 * cell as f32))
}

/// Sorts the kinds into those that walk the mesh and those that it is baked round.
pub(crate) fn sort_for_navigation(reader: &mut Reader) {
    let grounded = reader.rules.kinds_where(|kind| kind.mover.hover.is_none());
    let walkers = reader.rules.kinds_where(|kind| kind.mover.routed);
    let is_fixed = |kind: &KindId| grounded.contains(*kind) && !walkers.contains(*kind);
    let fixed = reader.rules.solids.iter().filter(is_fixed).collect();
    let doors = reader.rules.kinds_where(|kind| kind.door.is_some());
    if let Some(navigation) = &mut reader.rules.navigation {
        (navigation.walkers, navigation.fixed, navigation.doors) = (walkers, fixed, doors);
        reader.usage.searched.push(walkers);
    }
}
