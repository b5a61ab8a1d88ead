//! What a world with `[navigation]` makes of its fixed parts: their blocks, and the mesh between.
//!
//! A baked navmesh follows from the rules, the seed, the scale and the fixed solids, so it is not state.

use super::Land;
use super::hills::Terraces;
use crate::world::Rules;
use glam::{Vec2, Vec3, Vec3Swizzles};
use liveling_formula::{Dice, KindSet};
use liveling_nav::{Block, Buckets, Level, NavMesh, Settings, Site, bake, check_size};
use std::sync::{Arc, Mutex, PoisonError};

/// A world is charted before its solids are placed, and again after.
const BAKES_KEPT: usize = 2;
/// Hills are baked from triangles of this many cells a side.
const HILL_CELLS: f32 = 4.0;

/// A world's `[navigation]`.
pub struct Navigation {
    pub settings: Settings,
    /// Walkers avoid others whose middles are this near.
    pub notice: f32,
    /// The kinds that keep to the mesh.
    pub walkers: KindSet,
    /// The solids that the mesh is baked round.
    pub fixed: KindSet,
    /// The latest, so that neither a snapshot nor another world of these rules bakes them again.
    pub cache: Mutex<Vec<Arc<BakedNavmesh>>>,
}

pub struct BakedNavmesh {
    /// A hash of what it was made from.
    pub digest: u64,
    /// Empty after a failure.
    pub mesh: NavMesh,
    /// Why there is no mesh.
    pub failure: Option<String>,
    pub terraces: Terraces,
    pub blocks: Vec<Block>,
    near: Buckets,
}

impl Navigation {
    /// The baked navmesh of a land with these solids, each with its floor as its bottom.
    pub fn baked(
        &self,
        rules: &Rules,
        land: &Land,
        hills: Dice,
        solids: &[Block],
    ) -> Arc<BakedNavmesh> {
        let numbers = solids.iter().flat_map(|it| {
            let [centre, axis, half] = [it.centre, it.axis, it.half].map(|it| it.to_array());
            let rest = [it.bottom, it.top, u8::from(it.round).into(), u8::from(it.opaque).into()];
            [centre, axis, half].into_iter().flatten().chain(rest)
        });
        let numbers = numbers.chain(land.bounds().into_iter().flat_map(|it| it.to_array()));
        let start = if rules.hills.is_some() { hills } else { Dice::new(0) };
        let digest = numbers
            .fold(start.with(land.patches.into()), |sum, it| sum.with(it.to_bits().into()))
            .bits();

        let kept = || self.cache.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(baked) = kept().iter().find(|baked| baked.digest == digest) {
            return baked.clone();
        }
        let baked = Arc::new(BakedNavmesh { digest, ..self.draw(rules, land, hills, solids) });
        let mut kept = kept();
        kept.truncate(BAKES_KEPT - 1);
        kept.insert(0, baked.clone());
        baked
    }

    fn draw(&self, rules: &Rules, land: &Land, hills: Dice, solids: &[Block]) -> BakedNavmesh {
        let [low, high] = land.bounds();
        // A land that is too large has no mesh, and gets none of its walls either.
        let size = check_size((high - low).extend(0.0).xzy(), &self.settings);
        let patches = 0..if size.is_ok() { land.patches } else { 0 };
        let shifts: Vec<_> = patches.map(|patch| land.shift(patch)).collect();
        let terraces =
            rules.hills.map(|it| Terraces::new(it, hills, solids, &rules.walls, &shifts));
        let terraces = terraces.unwrap_or_default();
        let floor = |at: Vec2, near: f32| match &rules.level {
            Some(level) => level.floor(at, near).unwrap_or(near),
            None => terraces.height(at, &rules.walls),
        };
        let stood = |solid: &Block| {
            let bottom = floor(solid.centre, solid.bottom);
            Block { bottom, top: bottom + solid.top - solid.bottom, ..*solid }
        };
        let mut blocks: Vec<_> = solids.iter().map(stood).collect();
        for (wall, &shift) in
            rules.walls.iter().flat_map(|it| shifts.iter().map(move |by| (it, by)))
        {
            blocks.extend(wall.blocks(shift, |at| floor(at, wall.floor)));
        }

        let baked = size.and_then(|()| {
            let side = rules.hills.map(|_| HILL_CELLS * self.settings.cell_width);
            let made = rules
                .level
                .is_none()
                .then(|| Level::new(sheet([low, high], side, |at| floor(at, 0.0))));
            let made = made.transpose()?;
            let level = rules.level.as_ref().or(made.as_ref()).ok_or("there is no ground")?;
            let within = &|at| land.confine(at, self.settings.radius) == at;
            let (settings, storeys, areas) = (self.settings, made.is_none(), &rules.areas[..]);
            bake(&Site {
                settings,
                level,
                storeys,
                within,
                blocks: &blocks,
                areas,
                shifts: &shifts,
            })
        });
        let near = Buckets::new(&blocks.iter().map(Block::bounds).collect::<Vec<_>>());
        let failure = baked.as_ref().err().cloned();
        BakedNavmesh { digest: 0, mesh: baked.unwrap_or_default(), failure, terraces, blocks, near }
    }
}

/// Triangles that cover some bounds, in squares of about this side, or else in one.
fn sheet(
    [low, high]: [Vec2; 2],
    side: Option<f32>,
    height: impl Fn(Vec2) -> f32,
) -> Vec<[Vec3; 3]> {
    let squares = side.map_or(Vec2::ONE, |side| ((high - low) / side).ceil());
    let row = |z: u32| -> Vec<_> {
        let at = |x: u32| low + (high - low) * Vec2::new(x as f32, z as f32) / squares;
        (0..=squares.x as u32).map(at).map(|at| Vec3::new(at.x, height(at), at.y)).collect()
    };
    let rows: Vec<_> = (0..=squares.y as u32).map(row).collect();
    let quads = rows.windows(2).flat_map(|pair| pair[0].windows(2).zip(pair[1].windows(2)));
    quads.flat_map(|(far, near)| [[far[0], near[0], near[1]], [far[0], near[1], far[1]]]).collect()
}

impl BakedNavmesh {
    /// The share of the way at which a line first enters a block that passes a test.
    pub fn ray(&self, from: Vec3, to: Vec3, counts: impl Fn(&Block) -> bool) -> Option<f32> {
        let near = self.near.within([from.xz().min(to.xz()), from.xz().max(to.xz())]);
        let blocks = near.map(|index| &self.blocks[index]).filter(|block| counts(block));
        blocks.filter_map(|block| block.ray(from, to)).min_by(f32::total_cmp)
    }
}
