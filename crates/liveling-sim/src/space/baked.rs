//! What a world with `[navigation]` makes of its fixed parts: the meshes between them.
//!
//! It follows from the rules, the seed, the scale, the fixed solids and the doors, so it is not state.

use super::fixtures::{self, Fixture, Fixtures, Piece};
use super::{Land, Navigation, Size};
use crate::world::Rules;
use glam::{Vec2, Vec3Swizzles};
use liveling_formula::{Dice, Row};
use liveling_nav::{Bounds, Door, LinkPlan, NavMesh, Settings, Site, Surface, bake};
use std::sync::{Arc, MutexGuard, PoisonError};

/// All of a world's state that its meshes are baked from.
pub struct Layout<'a> {
    pub land: &'a Land,
    pub hills: Dice,
    /// In the order of their rows.
    pub pieces: Vec<Piece>,
}

#[derive(Clone)]
pub struct BakedNavmesh {
    /// A hash of its layout.
    pub digest: u64,
    /// The same, without the solids and doors.
    ground: u64,
    pub fixtures: Fixtures,
    /// One for each size that has been needed. The first is for the usual size.
    meshes: Vec<(Size, Arc<NavMesh>)>,
    /// Why the first is empty.
    pub failure: Option<String>,
}

impl Navigation {
    /// The meshes for a layout. Only the tiles in which it differs from the `last` are baked.
    pub fn baked(
        &self,
        rules: &Rules,
        &Layout { land, hills, ref pieces }: &Layout,
        last: Option<&Arc<BakedNavmesh>>,
    ) -> Arc<BakedNavmesh> {
        let start = if rules.hills.is_some() { hills } else { Dice::new(0) };
        let corners = land.bounds().into_iter().flat_map(|it| it.to_array());
        let ground = corners
            .fold(start.with(land.patches.into()), |sum, it| sum.with(it.to_bits().into()))
            .bits();
        let digest = ground.wrapping_add(fixtures::digest(pieces));

        let last =
            last.cloned().or_else(|| self.cache().clone()).filter(|last| last.ground == ground);
        if let Some(same) = last.as_ref().filter(|last| last.digest == digest) {
            return Arc::clone(same);
        }
        let fixtures = Fixtures::new((rules, &self.settings), (land, hills), pieces);
        let mut baked =
            BakedNavmesh { digest, ground, fixtures, meshes: Vec::new(), failure: None };
        let changes = last.as_ref().map(|last| {
            let lists = [&baked.fixtures, &last.fixtures].map(Fixtures::all);
            fixtures::differences([&lists[0], &lists[1]], baked.fixtures.terraces.reach())
        });
        baked.make_meshes((rules, self), land, last.as_deref().zip(changes.as_deref()));
        self.keep(baked)
    }

    /// The same, on ground with no hills, where only these rows may differ from the `last`. They are
    /// in order, and the layout has their pieces alone.
    pub(crate) fn revised(
        &self,
        rules: &Rules,
        (rows, Layout { land, pieces, .. }): (&[Row], &Layout),
        last: &Arc<BakedNavmesh>,
    ) -> Arc<BakedNavmesh> {
        let mut baked = BakedNavmesh::clone(last);
        let [old, new] = baked.fixtures.replace((rules, land), rows, pieces);
        baked.digest =
            last.digest.wrapping_add(fixtures::digest(&new)).wrapping_sub(fixtures::digest(&old));
        if baked.digest == last.digest {
            return Arc::clone(last);
        }
        let changes = fixtures::differences([&new, &old], 0.0);
        baked.make_meshes((rules, self), land, Some((last, &changes)));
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
        *self.cache() = Some(Arc::clone(&baked));
        baked
    }

    pub(crate) fn cache(&self) -> MutexGuard<'_, Option<Arc<BakedNavmesh>>> {
        self.cache.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl BakedNavmesh {
    fn add(&mut self, rules: &Rules, navigation: &Navigation, land: &Land, size: Size) {
        let is_first = self.meshes.is_empty();
        let work = if is_first { bake } else { NavMesh::whole };
        let mesh = self.with_site((rules, navigation), (land, size), &self.fixtures.all(), &work);
        if is_first {
            self.failure = mesh.as_ref().err().cloned();
        }
        self.meshes.push((size, Arc::new(mesh.unwrap_or_default())));
    }

    /// From the `last`, if there were any, which were the same but within some bounds.
    fn make_meshes(
        &mut self,
        (rules, navigation): (&Rules, &Navigation),
        land: &Land,
        last: Option<(&Self, &[Bounds])>,
    ) {
        self.meshes.clear();
        let Some((last, changes)) = last.filter(|last| last.0.failure.is_none()) else {
            return self.add(rules, navigation, land, navigation.usual_size());
        };
        for &(size, ref mesh) in &last.meshes {
            let mesh = (!mesh.is_empty()).then(|| {
                let near = self.fixtures.touching(mesh.bearing_on(changes, navigation.ledges));
                let again = |site: &Site| mesh.rebaked(site, changes);
                self.with_site((rules, navigation), (land, size), &near, &again).unwrap_or_default()
            });
            match mesh.filter(|mesh| !(self.meshes.is_empty() && mesh.is_empty())) {
                Some(mesh) => self.meshes.push((size, Arc::new(mesh))),
                None => self.add(rules, navigation, land, size),
            }
        }
    }

    /// Whether these are the solids and the doors that it was baked round.
    pub(crate) fn is_of(&self, pieces: &[Piece]) -> bool {
        self.digest == self.ground.wrapping_add(fixtures::digest(pieces))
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
    pub(crate) fn mesh(&self, place: usize) -> Option<&NavMesh> {
        Some(&self.meshes.get(place)?.1)
    }

    #[inline]
    pub fn sized(&self, size: Size) -> Option<&NavMesh> {
        self.mesh(self.place_of(size)?)
    }

    fn with_site(
        &self,
        (rules, navigation): (&Rules, &Navigation),
        (land, size): (&Land, Size),
        pieces: &[Piece],
        work: &dyn Fn(&Site) -> Result<NavMesh, String>,
    ) -> Result<NavMesh, String> {
        let Fixtures { terraces, shifts, .. } = &self.fixtures;
        let (mut blocks, mut doors) = (Vec::new(), Vec::new());
        for piece @ &Piece { block, fixture, row, .. } in pieces {
            let is_furniture = fixture == Fixture::Furniture;
            match piece.is_gate() {
                true => doors.push(Door { leaf: block, key: row.0, is_furniture }),
                false => blocks.push(block),
            }
        }
        let ([low, high], height) = (land.bounds(), |at| terraces.height(at, &rules.walls));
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
            .flat_map(|(_, link, _)| shifts.iter().map(|&by| placed(link, by)));
        work(&Site {
            settings: Settings { radius, height, step, ..navigation.settings },
            surface: land.level(rules).as_ref().map_or(terrain, Surface::Level),
            within,
            blocks: &blocks,
            doors: &doors,
            areas: &rules.areas,
            shifts,
            period: (land.patches > 1).then(|| land.patch_size()),
            links: &links.collect::<Vec<_>>(),
            ledges: navigation.ledges,
        })
    }
}
