//! Posed bodies for a host that draws them itself, and so needs no camera, page or frame.

use super::Wardrobe;
use super::troupe::Troupe;
use crate::Order;
use crate::body::{Body, BodyMaker};
use crate::world::{Being, Id, World};
use glam::{Affine3A, Quat, Vec3};

/// The bodies that a host has in sight.
pub struct Poses {
    wardrobe: Wardrobe,
    troupe: Troupe,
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
        Self { wardrobe: Wardrobe::new(maker), troupe: Troupe::default(), placed: Vec::new() }
    }

    /// Catches up with the world for those in sight of an `eye`, and forgets all others.
    pub fn update(&mut self, world: &World, eye: Vec3, in_sight: &mut dyn FnMut(Being) -> bool) {
        let has_mesh = |it: &Being| !world.rules.flat && world.kind(it.row).body.is_some();
        let mut seen: Vec<_> = world.all().filter(|it| has_mesh(it) && in_sight(*it)).collect();
        seen.order_by_key(|being| eye.distance(being.position().into()).to_bits());
        self.wardrobe.renew();
        self.troupe.pose(world, &seen, eye, &mut self.wardrobe);
        self.placed.clear();
        self.placed.extend(seen.iter().filter_map(|&being| {
            let (position, heading) = self.troupe.placement(being)?;
            let turn = Quat::from_rotation_y(heading);
            Some((being.id(), Affine3A::from_rotation_translation(turn, position)))
        }));
    }

    /// Those of the last update whose bodies are built.
    pub fn iter(&self) -> impl Iterator<Item = Posed<'_>> {
        self.placed.iter().filter_map(|&(id, root)| {
            let actor = self.troupe.actor(id)?;
            let (bones, morphs) = (actor.poser.bones(), actor.poser.weights());
            Some(Posed {
                id,
                body: &actor.outfit.body,
                hash: actor.outfit.hash,
                root,
                bones,
                morphs,
            })
        })
    }
}
