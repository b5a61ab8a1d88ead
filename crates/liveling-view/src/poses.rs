//! Posed bodies for a host that draws them itself, and so needs no camera, page or frame.

use crate::pose_cache::PoseCache;
use crate::{Fields, MeshCache, Observed, ObservedBeing};
use glam::{Affine3A, Quat, Vec3};
use liveling_anim::{Body, Effects};
use liveling_formula::Id;
use liveling_recipes::{BodyMaker, Design};
use liveling_sim::world::Being;
use rustc_hash::FxHashMap;

/// The bodies that a host has in sight.
pub struct Poses {
    mesh_cache: MeshCache,
    pose_cache: PoseCache,
    /// Each one that is posed. The nearest is first.
    placed: Vec<Id>,
    tracks: FxHashMap<Id, Track>,
}

/// In metres. Whoever has gone further than this between two updates was put there.
const LEAP: f32 = 3.0;

/// One body's matrices: its root, and then its bones.
#[derive(Default)]
struct Track {
    hash: u64,
    /// The world's time at `now`.
    time: f64,
    before: Vec<Affine3A>,
    now: Vec<Affine3A>,
    shown: Vec<Affine3A>,
}

impl Track {
    fn advance(&mut self, (hash, time): (u64, f64), root: Affine3A, bones: &[Affine3A]) {
        if time < self.time {
            self.before.clear();
        } else if time > self.time {
            std::mem::swap(&mut self.before, &mut self.now);
        }
        self.time = time;
        self.now.clear();
        self.now.extend([root].iter().chain(bones));
        let is_same =
            std::mem::replace(&mut self.hash, hash) == hash && self.before.len() == self.now.len();
        if !is_same || self.before[0].translation.distance(root.translation) > LEAP {
            self.before.clone_from(&self.now);
        }
        self.shown.clone_from(&self.now);
    }
}

/// One body in one pose.
#[derive(Clone, Copy)]
pub struct Posed<'a> {
    /// Whose it is.
    pub id: Id,
    /// At rest.
    pub body: &'a Body,
    /// A hash of its mesh.
    pub hash: u64,
    /// From the body's space to the world's.
    pub root: Affine3A,
    /// For each bone, from rest to this pose.
    pub bones: &'a [Affine3A],
    /// The weight of each morph target.
    pub morphs: &'a [f32],
}

impl Poses {
    /// With nobody in sight. It builds with `maker`.
    pub fn new(maker: &'static dyn BodyMaker) -> Self {
        Self {
            mesh_cache: MeshCache::new(maker),
            pose_cache: PoseCache::default(),
            placed: Vec::new(),
            tracks: FxHashMap::default(),
        }
    }

    /// Turns the costlier parts of posing on or off.
    pub fn set_effects(&mut self, effects: Effects) {
        self.pose_cache.effects = effects;
    }

    /// The fields that live in this view.
    pub fn fields(&self) -> &Fields {
        &self.pose_cache.fields
    }

    /// Gives a being this body in place of its kind's, or else its own again.
    pub fn give(&mut self, id: Id, design: Option<Design>) {
        self.mesh_cache.give(id, design);
        self.placed.retain(|&it| it != id);
        self.tracks.remove(&id);
    }

    /// Forgets every pose.
    pub fn restart(&mut self) {
        let effects = std::mem::take(&mut self.pose_cache).effects;
        self.set_effects(effects);
        self.placed.clear();
        self.tracks.clear();
    }

    /// Shows each this share of the way from the update before the last to the last.
    pub fn interpolate(&mut self, share: f32) {
        for Track { before, now, shown, .. } in self.tracks.values_mut() {
            for ((shown, from), to) in shown.iter_mut().zip(before).zip(now) {
                shown.matrix3 = from.matrix3 + (to.matrix3 - from.matrix3) * share;
                shown.translation = from.translation.lerp(to.translation, share);
            }
        }
    }

    /// Catches up with the world for those in sight of an `eye`, and forgets all others.
    pub fn update(&mut self, world: Observed, eye: Vec3, in_sight: &mut dyn FnMut(Being) -> bool) {
        let has_mesh = |it: &ObservedBeing| {
            !world.rules.flat
                && (world.appearance(it.row).body.is_some() || self.mesh_cache.is_given(it.id()))
        };
        let mut seen: Vec<_> =
            world.all().filter(|it| has_mesh(it) && !it.is_stowed() && in_sight(**it)).collect();
        seen.sort_by_cached_key(|being| eye.distance(being.position().into()).to_bits());
        self.mesh_cache.renew();
        self.pose_cache.pose(world, &seen, eye, &mut self.mesh_cache);
        self.placed.clear();
        for being in seen {
            let posed =
                self.pose_cache.posed_body(being.id()).zip(self.pose_cache.placement(being));
            let Some((body, (position, heading, tilt))) = posed else { continue };
            let root = Affine3A::from_rotation_translation(
                Quat::from_rotation_y(heading) * tilt,
                position,
            );
            let track = self.tracks.entry(being.id()).or_default();
            track.advance((body.cached.hash, world.time()), root, body.poser.bones());
            self.placed.push(being.id());
        }
        self.tracks.retain(|_, track| track.time == world.time());
    }

    /// Those of the last update whose bodies are built.
    pub fn iter(&self) -> impl Iterator<Item = Posed<'_>> {
        self.placed.iter().filter_map(|&id| {
            let (posed, (&root, bones)) =
                (self.pose_cache.posed_body(id)?, self.tracks.get(&id)?.shown.split_first()?);
            let (body, hash) = (&posed.cached.body, posed.cached.hash);
            Some(Posed { id, body, hash, root, bones, morphs: posed.poser.weights() })
        })
    }
}
