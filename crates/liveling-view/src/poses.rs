//! Posed bodies for a host that draws them itself, and so needs no camera, page or frame.

use crate::pose_cache::PoseCache;
use crate::{Fields, MeshCache, Observed, ObservedBeing};
use glam::{Affine3A, Quat, Vec3};
use liveling_anim::{Body, Effects};
use liveling_formula::Id;
use liveling_recipes::BodyMaker;
use liveling_sim::world::Being;

/// The bodies that a host has in sight.
pub struct Poses {
    mesh_cache: MeshCache,
    pose_cache: PoseCache,
    /// Each one that is posed, with where it stands. The nearest is first.
    placed: Vec<(Id, Affine3A)>,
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

    /// Catches up with the world for those in sight of an `eye`, and forgets all others.
    pub fn update(&mut self, world: Observed, eye: Vec3, in_sight: &mut dyn FnMut(Being) -> bool) {
        let has_mesh =
            |it: &ObservedBeing| !world.rules.flat && world.appearance(it.row).body.is_some();
        let mut seen: Vec<_> =
            world.all().filter(|it| has_mesh(it) && !it.is_stowed() && in_sight(**it)).collect();
        seen.sort_by_cached_key(|being| eye.distance(being.position().into()).to_bits());
        self.mesh_cache.renew();
        self.pose_cache.pose(world, &seen, eye, &mut self.mesh_cache);
        self.placed.clear();
        self.placed.extend(seen.iter().filter_map(|&being| {
            let (position, heading, tilt) = self.pose_cache.placement(being)?;
            let turn = Quat::from_rotation_y(heading) * tilt;
            Some((being.id(), Affine3A::from_rotation_translation(turn, position)))
        }));
    }

    /// Those of the last update whose bodies are built.
    pub fn iter(&self) -> impl Iterator<Item = Posed<'_>> {
        self.placed.iter().filter_map(|&(id, root)| {
            let posed_body = self.pose_cache.posed_body(id)?;
            let (bones, morphs) = (posed_body.poser.bones(), posed_body.poser.weights());
            Some(Posed {
                id,
                body: &posed_body.cached.body,
                hash: posed_body.cached.hash,
                root,
                bones,
                morphs,
            })
        })
    }
}
