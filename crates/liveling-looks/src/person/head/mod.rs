//! A person's head, grown from the ring in which the body's neck ends.
//!
//! A [`HeadForm`] gives the solid shape, and a fixed net of points is laid on it, with loops round the
//! eyes, the mouth and the ears. Morphs are fields over that, so every face has them all.

pub(super) mod carving;
mod ears;
mod eyes;
pub(super) mod form;
mod lids;
mod lines;
mod lips;
pub(crate) mod morphs;
mod net;
mod paint;
mod placing;
mod teeth;
#[cfg(test)]
mod tests;
pub(super) mod traits;

pub use traits::{FACE, LOOK};

use super::hair::{self, LooseBone};
use crate::face;
use form::HeadForm;
use glam::Vec3;
use liveling_anim::BoneId;
use liveling_anim::{Body, Mesh, Vertex};
use liveling_formula::Colour;
use liveling_recipes::Design;
use placing::Placing;
use traits::Traits;

/// Where the body ends, and the measures of the head that grows from it.
#[derive(Clone, Debug)]
pub struct Neck {
    /// Evenly spaced, from the throat and round to the left.
    pub ring: [Vertex; 32],
    pub centre: Vec3,
    /// Up the neck.
    pub axis: Vec3,
    /// The height of the top of the skull.
    pub crown: f32,
    /// By a tape above brows and ears.
    pub girth: f32,
}

/// What a head takes from the person who bears it.
#[derive(Clone, Copy, Debug)]
pub struct Bearer {
    pub female: bool,
    pub years: f32,
    /// From −1 for the leanest to 1 for the stoutest.
    pub fat: f32,
    pub skin: Colour,
}

/// All in the body's space. Bones are numbered as `Joint::index` numbers them.
#[derive(Clone, Debug)]
pub struct Head {
    /// Its first vertices are the neck's ring, and the rest close the surface.
    pub skin: Mesh,
    pub eyes: Mesh,
    /// The teeth and the tongue.
    pub mouth: Mesh,
    /// With the brows, any beard, and the lines of age.
    pub hair: Mesh,
    /// Where the head turns on the neck.
    pub joint: Vec3,
    pub jaw: Vec3,
    /// The left, then the right.
    pub eye_centres: [Vec3; 2],
    /// The hair's own bones, which come straight after the humanoid's.
    swings: Vec<LooseBone>,
}

pub fn make(neck: &Neck, design: &Design, bearer: Bearer) -> Head {
    let traits = Traits::new(design, bearer);
    let placing = Placing::on(neck);
    let ring = neck.ring.map(|vertex| placing.local(vertex.position));
    let form = HeadForm::new(&traits, placing.stem(neck), neck.girth / placing.scale);

    let mut carved = net::skin(&form, &traits, &ring);
    paint::paint(&mut carved, &form, &traits);
    let mut skin = placing.mesh(&carved, &form);
    skin.vertices[..ring.len()].copy_from_slice(&neck.ring);

    let (locks, mut swings) = hair::carve(&form, &traits);
    let mut hair = placing.mesh(&eyes::brows(&form, &traits), &form);
    hair.append(&placing.mesh(&lines::carve(&form, &traits), &form));
    locks.iter().for_each(|carving| hair.append(&placing.mesh(carving, &form)));
    for swing in &mut swings {
        [swing.joint, swing.tip] = [swing.joint, swing.tip].map(|at| placing.body(at));
    }
    Head {
        skin,
        eyes: placing.mesh(&eyes::eyeballs(&form, &traits), &form),
        mouth: placing.mesh(&teeth::carve(&form), &form),
        hair,
        joint: placing.body(Vec3::new(0.0, -42.0, -12.0)),
        jaw: placing.body(morphs::HINGE),
        eye_centres: [1.0, -1.0]
            .map(|side| placing.body(form.eye.centre * Vec3::new(side, 1.0, 1.0))),
        swings,
    }
}

impl Head {
    /// Brings it to life on a body that has its meshes, and the humanoid's bones and no others yet.
    pub fn fit(&self, body: &mut Body, design: &Design) {
        hair::rig(&self.swings, body);
        body.eye_height = self.eye_centres[0].y;
        body.controls.extend(face::gaze(
            |joint| Some((BoneId(joint.index() as u16), glam::Quat::IDENTITY)),
            glam::Vec2::ONE,
            face::EYES,
        ));
        body.morph_controls = face::morph_controls(&body.mesh, design);
    }
}
