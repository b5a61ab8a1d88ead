//! What a world with `[navigation]` makes of its fixed parts: their blocks, and the meshes between.
//!
//! It follows from the rules, the seed, the scale, the fixed solids and the doors, so it is not state.

use super::hills::Terraces;
use super::{Land, Navigation, Size};
use crate::world::Rules;
use glam::{Vec2, Vec3, Vec3Swizzles};
use liveling_formula::Dice;
use liveling_nav::{
    Block, Bounds, Buckets, Door, LinkPlan, NavMesh, Settings, Site, Surface, bake, check_size,
};
use rustc_hash::FxHashSet;
use std::sync::{Arc, PoisonError};

/// All of a world's state that its meshes are baked from.
pub struct Layout<'a> {
    pub land: &'a Land,
    pub hills: Dice,
    /// Each with its floor as its bottom.
    pub solids: Vec<Block>,
    /// Likewise, with the furniture.
    pub doors: Vec<Door>,
}

#[derive(Clone)]
pub struct BakedNavmesh {
    /// A hash of its layout.
    pub digest: u64,
    /// The same, without the solids and doors.
    ground: u64,
    pub fixtures: Arc<Fixtures>,
    /// One for each size that has been needed. The first is for the usual size.
    meshes: Vec<(Size, Arc<NavMesh>)>,
    /// Why the first is empty.
    pub failure: Option<String>,
}

/// What stands on the ground.
pub struct Fixtures {
    pub terraces: Terraces,
    /// The solids, and then the pieces of the walls.
    pub blocks: Vec<Block>,
    /// The solids as they were laid out, before each was stood on its floor.
    solids: Vec<Block>,
    /// With the furniture.
    pub doors: Vec<Door>,
    has_doors: bool,
    shifts: Vec<Vec2>,
    /// The blocks, and then the doors.
    near: Buckets,
}

/// What a block is.
#[derive(Clone, Copy, PartialEq)]
pub enum Fixture {
    Solid,
    Wall,
    /// With its key.
    Door(u32),
}

fn digest(block: &Block, key: u32) -> u64 {
    let [centre, axis, half] = [block.centre, block.axis, block.half].map(|it| it.to_array());
    let numbers =
        [centre, axis, half, [block.bottom, block.top]].into_iter().flatten().map(f32::to_bits);
    let all = numbers.chain([block.round.into(), block.opaque.into(), key]);
    all.fold(Dice::new(0), |sum, it| sum.with(it.into())).bits()
}

/// Each block and door with a hash of it.
fn digests<'a>(blocks: &'a [Block], doors: &'a [Door]) -> impl Iterator<Item = (u64, &'a Block)> {
    let blocks = blocks.iter().map(|block| (digest(block, u32::MAX), block));
    blocks.chain(doors.iter().map(|door| (digest(&door.leaf, door.key), &door.leaf)))
}

/// Those that another list does not have at the same place.
fn unlike<T: Copy + PartialEq>(list: &[T], other: &[T]) -> Vec<T> {
    list.iter().enumerate().filter(|&(at, it)| other.get(at) != Some(it)).map(|it| *it.1).collect()
}

impl Navigation {
    /// The meshes for a layout. Only the tiles in which it differs from the `last` are baked.
    pub fn baked(
        &self,
        rules: &Rules,
        layout: &Layout,
        last: Option<&Arc<BakedNavmesh>>,
    ) -> Arc<BakedNavmesh> {
        let start = if rules.hills.is_some() { layout.hills } else { Dice::new(0) };
        let corners = layout.land.bounds().into_iter().flat_map(|it| it.to_array());
        let ground = corners
            .fold(start.with(layout.land.patches.into()), |sum, it| sum.with(it.to_bits().into()));
        let digest =
            digests(&layout.solids, &layout.doors).fold(ground, |sum, it| sum.with(it.0)).bits();

        let cached = || self.cache.lock().unwrap_or_else(PoisonError::into_inner).clone();
        let last = last.cloned().or_else(cached).filter(|last| last.ground == ground.bits());
        if let Some(same) = last.as_ref().filter(|last| last.digest == digest) {
            return Arc::clone(same);
        }
        let earlier = last.as_ref().map(|last| &*last.fixtures);
        let fixtures = Arc::new(Fixtures::new(rules, layout, &self.settings, earlier));
        let mut baked = BakedNavmesh {
            digest,
            ground: ground.bits(),
            fixtures,
            meshes: Vec::new(),
            failure: None,
        };
        match last.filter(|last| last.failure.is_none()) {
            Some(last) => baked.patch(rules, self, layout.land, &last),
            None => baked.add(rules, self, layout.land, self.usual_size()),
        }
        self.keep(baked)
    }

    /// The same meshes, and one for this size.
    pub(crate) fn with_size(
        &self,
        rules: &Rules,
        land: &Land,
        baked: &BakedNavmesh,
        size: Size,
    ) -> Arc<BakedNavmesh> {
        let mut baked = baked.clone();
        baked.add(rules, self, land, size);
        self.keep(baked)
    }

    fn keep(&self, baked: BakedNavmesh) -> Arc<BakedNavmesh> {
        let baked = Arc::new(baked);
        *self.cache.lock().unwrap_or_else(PoisonError::into_inner) = Some(Arc::clone(&baked));
        baked
    }
}

impl BakedNavmesh {
    fn add(&mut self, rules: &Rules, navigation: &Navigation, land: &Land, size: Size) {
        let is_first = self.meshes.is_empty();
        let mesh = self.fixtures.with_site(
            (rules, navigation),
            land,
            size,
            if is_first { bake } else { NavMesh::whole },
        );
        if is_first {
            self.failure = mesh.as_ref().err().cloned();
        }
        self.meshes.push((size, Arc::new(mesh.unwrap_or_default())));
    }

    fn patch(&mut self, rules: &Rules, navigation: &Navigation, land: &Land, last: &Self) {
        let changes = self.fixtures.differences(&last.fixtures);
        for &(size, ref mesh) in &last.meshes {
            let again = |site: &Site| match mesh.is_empty() {
                true => NavMesh::whole(site),
                false => mesh.rebaked(site, &changes),
            };
            let mesh =
                self.fixtures.with_site((rules, navigation), land, size, again).unwrap_or_default();
            if self.meshes.is_empty() && mesh.is_empty() {
                self.add(rules, navigation, land, size);
            } else {
                self.meshes.push((size, Arc::new(mesh)));
            }
        }
    }

    /// The mesh for the usual size.
    pub fn usual(&self) -> &NavMesh {
        &self.meshes[0].1
    }

    /// The place among them of the mesh for a size.
    #[inline]
    pub(crate) fn place_of(&self, size: Size) -> Option<usize> {
        self.meshes.iter().position(|mesh| mesh.0 == size)
    }

    #[inline]
    pub(crate) fn mesh(&self, place: usize) -> &NavMesh {
        &self.meshes[place].1
    }

    #[inline]
    pub fn sized(&self, size: Size) -> Option<&NavMesh> {
        self.place_of(size).map(|place| self.mesh(place))
    }
}

impl Fixtures {
    fn new(
        rules: &Rules,
        Layout { land, hills, solids, doors }: &Layout,
        settings: &Settings,
        earlier: Option<&Self>,
    ) -> Self {
        let [low, high] = land.bounds();
        // A land that is too large has no mesh, and gets none of its walls either.
        let fits = check_size((high - low).extend(0.0).xzy(), settings).is_ok();
        let shifts: Vec<_> =
            (0..if fits { land.patches } else { 0 }).map(|patch| land.shift(patch)).collect();
        let furniture = doors.iter().filter(|door| door.is_furniture).map(|door| door.leaf);
        let levelled: Vec<_> = solids.iter().copied().chain(furniture).collect();
        let terraces =
            rules.hills.map(|it| Terraces::new(it, *hills, &levelled, &rules.walls, &shifts));
        let terraces = terraces.unwrap_or_default();
        let level = land.level(rules);
        let floor = |at: Vec2, near: f32| match &level {
            Some(level) => level.floor(at, near).unwrap_or(near),
            None => terraces.height(at, &rules.walls),
        };
        let stood = |solid: &Block| {
            let bottom = floor(solid.centre, solid.bottom);
            Block { bottom, top: bottom + solid.top - solid.bottom, ..*solid }
        };
        // Among hills, one solid can change the floor of the next.
        let earlier = earlier.filter(|_| rules.hills.is_none());
        let kept = |at: usize| {
            earlier.filter(|it| it.solids.get(at) == Some(&solids[at])).map(|it| it.blocks[at])
        };
        let mut blocks: Vec<_> =
            (0..solids.len()).map(|at| kept(at).unwrap_or_else(|| stood(&solids[at]))).collect();
        for (wall, &shift) in
            rules.walls.iter().flat_map(|it| shifts.iter().map(move |by| (it, by)))
        {
            blocks.extend(wall.blocks(shift, |at| floor(at, wall.floor)));
        }
        let doors: Vec<_> =
            doors.iter().map(|door| Door { leaf: stood(&door.leaf), ..*door }).collect();
        let all = blocks.iter().chain(doors.iter().map(|door| &door.leaf));
        let near = Buckets::new(&all.map(Block::bounds).collect::<Vec<_>>());
        let has_doors = doors.iter().any(|door| !door.is_furniture);
        Self { terraces, blocks, solids: solids.clone(), doors, has_doors, shifts, near }
    }

    /// All the ground that one of the two has changed and the other has not.
    fn differences(&self, other: &Self) -> Vec<Bounds> {
        let mut changes = Vec::new();
        for (own, other) in [(self, other), (other, self)] {
            let (blocks, doors) =
                (unlike(&other.blocks, &own.blocks), unlike(&other.doors, &own.doors));
            let known: FxHashSet<_> = digests(&blocks, &doors).map(|it| it.0).collect();
            let (blocks, doors) =
                (unlike(&own.blocks, &other.blocks), unlike(&own.doors, &other.doors));
            let new = digests(&blocks, &doors).filter(|it| !known.contains(&it.0));
            let skirt = self.terraces.reach();
            changes
                .extend(new.map(|it| it.1.bounds()).map(|[low, high]| [low - skirt, high + skirt]));
        }
        changes
    }

    fn with_site<T>(
        &self,
        (rules, navigation): (&Rules, &Navigation),
        land: &Land,
        size: Size,
        work: impl FnOnce(&Site) -> T,
    ) -> T {
        let ([low, high], height) = (land.bounds(), |at| self.terraces.height(at, &rules.walls));
        let bounds =
            [low.extend(0.0).xzy(), high.extend(rules.hills.map_or(0.0, |it| it.height)).xzy()];
        let terrain = Surface::Terrain { bounds, height: rules.hills.map(|_| &height as _) };
        let Size { radius, height } = size;
        let step = navigation.settings.step.min(if height == navigation.settings.height {
            height
        } else {
            height * 0.9
        });
        // Patches of a round ground make one square, so this is convex.
        let within = &|at| land.confine(at, radius) == at;
        let placed = |link: &LinkPlan, by: Vec2| LinkPlan {
            ends: link.ends.map(|end| end + by.extend(0.0).xzy()),
            ..*link
        };
        let links = navigation
            .links
            .iter()
            .flat_map(|(_, link, _)| self.shifts.iter().map(|&by| placed(link, by)));
        work(&Site {
            settings: Settings { radius, height, step, ..navigation.settings },
            surface: land.level(rules).as_ref().map_or(terrain, Surface::Level),
            within,
            blocks: &self.blocks,
            doors: &self.doors,
            areas: &rules.areas,
            shifts: &self.shifts,
            links: &links.collect::<Vec<_>>(),
            ledges: navigation.ledges,
        })
    }

    /// Whether there is any wall or door.
    #[inline]
    pub(crate) fn has_walls(&self) -> bool {
        self.blocks.len() > self.solids.len() || self.has_doors
    }

    /// Those that may touch these bounds. One may come several times.
    pub(crate) fn within(&self, bounds: Bounds) -> impl Iterator<Item = (&Block, Fixture)> {
        self.near.within(bounds).map(|index| match self.blocks.get(index) {
            Some(block) => {
                (block, if index < self.solids.len() { Fixture::Solid } else { Fixture::Wall })
            }
            None => {
                let door = &self.doors[index - self.blocks.len()];
                (
                    &door.leaf,
                    if door.is_furniture { Fixture::Solid } else { Fixture::Door(door.key) },
                )
            }
        })
    }

    /// The share of the way at which a line enters each wall that it meets.
    pub fn walls_on(&self, from: Vec3, to: Vec3) -> impl Iterator<Item = f32> {
        let near = self.within([from.xz().min(to.xz()), from.xz().max(to.xz())]);
        near.filter(|it| it.1 == Fixture::Wall).filter_map(move |(block, _)| block.ray(from, to))
    }

    /// Whether a line enters any that passes a test.
    pub(crate) fn stop(
        &self,
        from: Vec3,
        to: Vec3,
        counts: impl Fn(&Block, Fixture) -> bool,
    ) -> bool {
        let mut near = self.within([from.xz().min(to.xz()), from.xz().max(to.xz())]);
        near.any(|(block, fixture)| block.ray(from, to).is_some() && counts(block, fixture))
    }
}
