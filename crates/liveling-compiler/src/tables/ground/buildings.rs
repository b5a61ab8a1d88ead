//! Reads a kind's `building`, and builds each one's walls, stairs and floors into the level.

use super::navigation;
use crate::reader::{Reader, Table};
use crate::syntax::diagnostics::Place;
use glam::{Mat3, Vec2, Vec3, Vec3Swizzles};
use liveling_assets::LevelArt;
use liveling_formula::{Dims, Expr, KindId};
use liveling_nav::Level;
use liveling_recipes::{Building, ParamFormula, Setting};
use liveling_view::{BodyPlan, UNDER_LEVEL};

const KEY: &str = "building";
/// The generator that draws one.
const GENERATOR: &str = "cottage";
/// In metres: the least and the greatest width and depth, and doorway.
const SIZES: [Vec2; 2] = [Vec2::new(4.0, 3.5), Vec2::new(16.0, 10.0)];
const DOORWAYS: [f64; 2] = [0.8, 1.8];

/// Whether any kind is one.
pub(super) fn are_any(reader: &Reader) -> bool {
    !reader.kinds_with(KEY).is_empty()
}

/// In a world with buildings and no level, flat ground becomes the level, and is drawn as ever.
pub(super) fn lay_ground(reader: &mut Reader) {
    let Some(kind) = reader.kinds_with(KEY).iter().next().filter(|_| reader.rules.level.is_none())
    else {
        return;
    };
    let (node, ground) = (&reader.kind_defs[kind.index()].node, reader.rules.ground);
    let node = node.get(KEY).unwrap_or(node);
    navigation::needs_navigation(reader, node, "a building");
    if reader.rules.hills.take().is_some() || ground.disc || ground.grows {
        reader.fail(node.place, "buildings stand on a `level`, or on flat ground with a `size`, as in `ground.size = [\"60 m\", \"40 m\"]`");
    }
    let [a, b, c, d] = [[-0.5, -0.5], [-0.5, 0.5], [0.5, 0.5], [0.5, -0.5]]
        .map(|it| (ground.centre + ground.size * Vec2::from(it)).extend(0.0).xzy());
    reader.rules.level = Level::new(vec![[a, b, c], [a, c, d]]).ok();
    reader.rules.level_repeats = true;
    reader.presentation.level = Some(LevelArt {
        model: None,
        plain: Vec::new(),
        lowest: UNDER_LEVEL,
        trimmings: Vec::new(),
    });
}

/// Also gives the kind a body of its size, unless it has one of another generator.
pub(crate) fn read(
    reader: &mut Reader,
    kind: Table,
    body: &mut Option<BodyPlan>,
) -> Option<Building> {
    let node = kind.get(KEY).filter(|node| node.is_table() || reader.switch(Some(node)))?;
    let table = node.is_table().then(|| reader.table(node, KEY));
    let (given, usual) = (|key| table?.get(key), Building::default());
    let mut building = Building {
        size: given("size").and_then(|it| navigation::read_sides(reader, it)).unwrap_or(usual.size),
        storeys: given("storeys")
            .and_then(|it| reader.whole(it, [1.0, 2.0]))
            .map_or(usual.storeys, |it| it as u32),
        doorway: navigation::read_single(reader, given("doorway"), Dims::LENGTH, DOORWAYS)
            .unwrap_or(usual.doorway),
    };
    let [least, most] =
        [if building.storeys > 1 { Building::FOR_STAIRS } else { SIZES[0] }, SIZES[1]];
    if building.size.clamp(least, most) != building.size {
        reader.fail(
            node.place,
            format!("with so many storeys, its `size` is from {least} to {most} metres"),
        );
        building.size = least;
    }
    if let Some(other) =
        ["top_speed", "count", "solid"].into_iter().find(|key| kind.get(key).is_some())
    {
        reader.fail(
            node.place,
            format!(
                "a building stays where its `at` or its `members` have it, and has no `{other}`"
            ),
        );
    }
    if kind.get("body").is_none() && body.is_none() {
        let recipe = reader.recipes.iter().find(|recipe| recipe.name == GENERATOR);
        *body = recipe.map(|&recipe| BodyPlan {
            recipe,
            settings: Vec::new(),
            channels: Vec::new(),
            style: None,
        });
    }
    if let Some(body) = body.as_mut().filter(|body| body.recipe.name == GENERATOR) {
        let measures = [
            ("width", building.size.x),
            ("depth", building.size.y),
            ("height", Building::STOREY),
            ("doorway", building.doorway),
            ("storeys", building.storeys as f32),
        ];
        if let Some((name, _)) =
            body.settings.iter().find(|it| measures.iter().any(|measure| measure.0 == it.0))
        {
            reader.fail(
                node.place,
                format!("a building gives its body the measures, so that has no `{name}`"),
            );
        }
        body.settings
            .extend(measures.map(|(name, it)| (name, ParamFormula::Fixed(Setting::Number(it)))));
    }
    Some(building)
}

/// Once it is known where each stands.
pub(crate) fn raise(reader: &mut Reader, world: Table) {
    let Some(first) = reader.kinds_with(KEY).iter().next() else { return };
    let mut triangles =
        reader.rules.level.as_ref().map_or(Vec::new(), |level| level.triangles().to_vec());
    for kind in reader.kinds_with(KEY).iter() {
        let Some(building) = reader.presentation.kinds[kind.index()].building else { continue };
        for (site, place) in sites(reader, kind) {
            let Some((at, turn)) = site else {
                reader.fail(place, "a building's `at` is a fixed point, and its `facing` a fixed direction such as `[0, 1]`");
                continue;
            };
            triangles.extend(
                building.triangles().into_iter().map(|corners| corners.map(|it| at + turn * it)),
            );
        }
    }
    match (Level::new(triangles), world.get("navigation")) {
        (Ok(level), Some(node)) => {
            reader.rules.level = Some(level);
            navigation::check_site(reader, node, world);
        }
        (Err(why), _) if reader.log.is_empty() => {
            reader.fail(reader.kind_defs[first.index()].place, why)
        }
        _ => {}
    }
}

/// Where each of a kind stands and how it is turned, if that is fixed, with where it is written.
fn sites(reader: &Reader, id: KindId) -> Vec<(Option<(Vec3, Mat3)>, Place)> {
    let kind = &reader.rules.kinds[id.index()];
    let site = |at: Option<&Expr>, facing: Option<&Expr>| {
        let at = at.unwrap_or(&kind.at).known()?.point()?;
        let way = facing.or(kind.facing.as_ref())?.known()?.vector()?;
        let height = at
            .height
            .or(kind.mover.floor)
            .or_else(|| reader.rules.level.as_ref()?.floor(at.at, 0.0));
        Some((
            at.at.extend(height.unwrap_or(0.0)).xzy(),
            liveling_formula::turn_toward(way.normalize_or(Vec2::Y)),
        ))
    };
    let members = kind.members.iter().map(|&index| {
        let member = &reader.rules.individuals[index as usize];
        (site(member.at.as_ref(), member.facing.as_ref()), reader.roster.place(index))
    });
    members
        .chain(kind.placed.then(|| (site(None, None), reader.kind_defs[id.index()].place)))
        .collect()
}
