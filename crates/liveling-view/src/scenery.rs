//! Gathers what a maker needs to know of a world's ground, walls and areas, and has it build them.

use crate::{Observed, SceneryModel};
use glam::{Quat, Vec2, Vec3, Vec3Swizzles};
use liveling_nav::{Block, Level, Wall};
use liveling_recipes::{Barrier, BodyMaker, Design, Panel, Paved, Setting, Site};
use liveling_sim::motion::walkers::navmesh;
use liveling_sim::space::hills;

/// A wall is built in pieces of at most this many metres.
const LONGEST_PANEL: f32 = 8.0;
/// Past so many pieces the rest are plain slabs, since every viewer is sent them all.
const MOST_DETAILED: usize = 500;

/// The ground is drawn this many metres under the lowest point of a level.
pub const UNDER_LEVEL: f32 = 0.02;

/// The bytes of the scenery of a patch and of those around it, and the artists' files in it.
pub(super) fn scenery(
    maker: &dyn BodyMaker,
    world: Observed,
    patch: u32,
) -> (Vec<u8>, Vec<SceneryModel>) {
    let (land, rules, look) = (&world.land, &world.rules, &world.presentation.look);
    let ([least, most], span) = (land.bounds(), 1.5 * land.patch_size());
    let (least, most) = (least.max(land.centre(patch) - span), most.min(land.centre(patch) + span));
    let is_near = |at: Vec2| at.clamp(least, most) == at;
    // Each patch has its own copy of the walls and areas.
    let patches = (0..land.patches).filter(|&patch| is_near(land.centre(patch)));
    let shifts: Vec<Vec2> = patches.map(|patch| land.shift(patch)).collect();

    let (mut panels, mut areas) = (Vec::new(), Vec::new());
    for &shift in &shifts {
        for (wall, design) in &look.walls {
            panels.extend(pieces(&rules.walls[*wall], design, shift));
        }
        for &(area, paving) in &look.areas {
            let area = &rules.areas[area];
            let distance = Box::new(move |at| area.distance(at - shift));
            areas.push(Paved {
                paving,
                bounds: area.bounds().map(|corner| corner + shift),
                distance,
            });
        }
    }
    panels.iter_mut().skip(MOST_DETAILED).for_each(|panel| panel.plain = true);
    let mut barriers = barriers(world);
    barriers.retain(|barrier| is_near(Vec3::from(barrier.centre).xz()));
    let art = world.presentation.level.as_ref();
    let drawn = art.and_then(|art| art.model.as_ref());
    let walked = rules.level.as_ref().map_or(&[][..], Level::triangles);
    let site = Site {
        centre: (least + most) / 2.0,
        reach: (most - least) / 2.0,
        round: rules.ground.disc && land.patches == 1,
        terrain: &|at| base(world, at),
        level: art.filter(|_| drawn.is_none()).map_or(walked, |art| &art.plain),
        barriers: &barriers,
        panels: &panels,
        areas: &areas,
        seed: world.seed(),
    };
    let scenery = maker.scenery(look, &site);
    let fixtures = scenery
        .fixtures
        .iter()
        .flat_map(|mesh| &mesh.models)
        .map(|it| SceneryModel::fixture(it, false));
    let cover = scenery
        .cover
        .iter()
        .flat_map(|(mesh, copies)| mesh.models.iter().map(|it| SceneryModel::cover(it, copies)));
    let models =
        drawn.map(|it| SceneryModel::fixture(it, true)).into_iter().chain(fixtures).chain(cover);
    (scenery.to_bytes(look, &site), models.collect())
}

/// The height of the ground that is drawn, from which a camera's heights are measured.
pub(super) fn base(world: Observed, at: Vec2) -> f32 {
    let level = world.presentation.level.as_ref();
    level.map_or_else(|| hills::ground_height(&world, at), |level| level.lowest - UNDER_LEVEL)
}

fn barriers(world: Observed) -> Vec<Barrier> {
    if let Some(baked) = navmesh::baked(&world) {
        let blocks = baked.fixtures.all().into_iter().filter(|it| !it.is_gate());
        return blocks.map(|it| barrier(&it.block)).chain(buildings(world)).collect();
    }
    let post = |row| {
        let (at, half) = (world.state.motion.position[row], [world.radius(row); 3]);
        Barrier { centre: [at.x, 0.0, at.y], half, heading: 0.0, round: true }
    };
    world.rows_of(world.rules.solids).map(post).collect()
}

/// Each building's walls, upper floor and ceiling. Nothing grows under that.
fn buildings(world: Observed) -> impl Iterator<Item = Barrier> {
    let built = world.all().filter_map(move |it| Some((it, world.appearance(it.row).building?)));
    built.flat_map(|(thing, plan)| {
        let [east, _, south] = thing.heading();
        let (at, heading) = (Vec3::from(thing.position()), libm::atan2f(east, south));
        plan.walls().into_iter().chain(plan.slabs()).chain([plan.ceiling()]).map(
            move |[low, high]| Barrier {
                centre: (at + Quat::from_rotation_y(heading) * low.midpoint(high)).into(),
                half: ((high - low) / 2.0).into(),
                heading,
                round: false,
            },
        )
    })
}

fn barrier(block: &Block) -> Barrier {
    Barrier {
        centre: [block.centre.x, block.bottom.midpoint(block.top), block.centre.y],
        half: [block.half.x, (block.top - block.bottom) / 2.0, block.half.y],
        heading: libm::atan2f(-block.axis.y, block.axis.x),
        round: block.round,
    }
}

/// A wall's runs, in pieces whose designs have the measures that the author left out.
fn pieces<'a>(wall: &'a Wall, design: &'a Design, shift: Vec2) -> impl Iterator<Item = Panel> + 'a {
    wall.runs().into_iter().flat_map(move |run| {
        let length = run.from.distance(run.to);
        let count = (length / LONGEST_PANEL).ceil();
        (0..count as u32).map(move |piece| {
            let ends =
                [piece, piece + 1].map(|end| run.from.lerp(run.to, end as f32 / count) + shift);
            let mut design =
                Design { seed: (ends[0].x * 31.0 + ends[0].y).to_bits(), ..design.clone() };
            let measures = [
                ("length", length / count),
                ("height", run.top - run.bottom),
                ("thickness", wall.thickness),
            ];
            design.settings.extend(measures.map(|(name, metres)| (name, Setting::Number(metres))));
            Panel { design, ends, bottom: run.bottom, plain: false }
        })
    })
}
