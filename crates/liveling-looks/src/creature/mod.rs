//! Plump creatures, like soft toys: one blended solid, with a face and a few parts sewn on.
//!
//! Every length in this module is in metres at size 1.

mod arms;
pub mod clips;
mod coat;
mod crown;
mod ears;
mod eyes;
mod legs;
mod plan;
mod snout;
mod tail;
mod torso;

use crate::Generator;
use crate::sculpt::{Armature, Clay, Shape, direction};
use fastrand::Rng;
use glam::Vec3;
use liveling_anim::{Body, BoneId, SpringBone, Tuning};
use liveling_formula::Colour;
use liveling_recipes::Design;
use plan::Plan;

pub const GENERATOR: Generator = (plan::RECIPE, make);

/// The length of an edge of the main surface.
const CELL: f32 = 0.023;
/// Creases narrower than this are darkened.
const CREASE: f32 = 0.06;
/// Left, then right.
const SIDES: [f32; 2] = [1.0, -1.0];

/// A rounded part of the body, on which others grow.
#[derive(Clone, Copy, Debug)]
struct Mass {
    bone: BoneId,
    centre: Vec3,
    radii: Vec3,
}

/// A creature under construction.
struct Creature {
    plan: Plan,
    dice: Rng,
    armature: Armature,
    clay: Clay,
    /// The torso and the head alone, for finding points on them.
    bare: Clay,
    torso: Mass,
    /// The same as the torso if it has no head.
    head: Mass,
    /// Shapes within which the main surface takes another colour, over any markings.
    patches: Vec<(Shape, Colour)>,
    /// The middle of each eye, and their radius.
    eyes: ([Vec3; 2], f32),
}

fn make(design: &Design) -> Body {
    let mut creature = torso::start(Plan::new(design), Rng::with_seed(design.seed.into()));
    torso::wool(&mut creature);
    legs::add(&mut creature);
    arms::add(&mut creature);
    tail::add(&mut creature);
    ears::add(&mut creature);
    crown::add(&mut creature);
    eyes::add(&mut creature);
    snout::add(&mut creature);
    torso::socket(&mut creature);
    coat::add(&mut creature);
    creature.armature.finish(creature.plan.size)
}

impl Creature {
    /// The point of a mass's surface that lies in a direction, taken as if the mass were a sphere.
    fn on(&self, mass: Mass, toward: Vec3) -> Vec3 {
        self.bare.surface(mass.centre, toward * mass.radii)
    }

    /// The point of the face at a yaw and a rise. Faces tip up a little, toward whoever is watching.
    fn face(&self, yaw: f32, rise: f32) -> Vec3 {
        self.on(self.head, direction(yaw, rise + 0.1))
    }

    /// Lets a bone swing, with its weight at `tip`.
    fn loosen(&mut self, bone: BoneId, tip: Vec3, frequency: f32, limit: f32) {
        let looseness = self.plan.looseness;
        self.armature.body.spring_bones.push(SpringBone::new(
            bone,
            tip - self.armature.origin(bone),
            Tuning { frequency: frequency / looseness, damping: 0.32, response: 0.0 },
            limit * looseness.sqrt(),
        ));
    }
}
