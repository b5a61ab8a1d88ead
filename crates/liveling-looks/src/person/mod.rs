//! People, built from measures.
//!
//! A [`Bare`] person is a body fitted to a build, with a head. Dressing it gives a [`Person`], whose
//! layers are separate meshes on one rig, and [`Person::body`] joins what can be seen of them.

mod bare;
mod cage;
mod clothes;
mod figure;
mod hair;
pub(crate) mod hat;
pub(crate) mod head;
mod parts;
mod recipe;
pub mod survey;
#[cfg(test)]
mod tests;

pub use bare::Bare;
pub use figure::Landmarks;

use crate::Generator;
use liveling_anim::{Body, Mesh};
use liveling_recipes::Design;
use std::collections::VecDeque;
use std::sync::{Arc, Mutex, PoisonError};
use survey::Measures;

pub(crate) const GENERATOR: Generator = (recipe::RECIPE, |design| Person::new(design).body());

/// How many bare people are kept, at about 2 MB each.
const KEPT: usize = 16;

/// One mesh of a person.
#[derive(Clone, Debug, PartialEq)]
pub struct PersonLayer {
    /// `body`, `eyes`, `mouth`, `hair`, or the name of a garment or a part.
    pub name: String,
    /// All of it, in the body's space.
    pub mesh: Mesh,
    /// For each triangle, whether another layer covers it.
    pub hidden: Vec<bool>,
}

impl PersonLayer {
    fn new(name: &str, mesh: Mesh) -> Self {
        Self { name: name.into(), hidden: vec![false; mesh.triangles.len()], mesh }
    }

    /// The triangles that are not hidden, with only the vertices that they use.
    pub fn visible(&self) -> Mesh {
        self.mesh.keeping(
            self.mesh.triangles.iter().zip(&self.hidden).filter(|it| !it.1).map(|it| *it.0),
        )
    }
}

/// A dressed person, in layers.
#[derive(Clone, Debug)]
pub struct Person {
    /// The whole skin with the head's, closed and barefoot.
    pub skin: PersonLayer,
    /// The eyes, the mouth and the hair.
    pub features: Vec<PersonLayer>,
    /// From the innermost out.
    pub garments: Vec<PersonLayer>,
    /// What is fixed to a bone, such as a hat.
    pub parts: Vec<PersonLayer>,
    /// The bones and all that moves them, with an empty mesh.
    pub rigging: Body,
    /// What the body was fitted to.
    pub measures: Measures,
    /// Where its girths lie.
    pub landmarks: Landmarks,
}

impl Person {
    /// Builds a `person` design. The bare people last built are kept, so a design that differs from
    /// one of them only in its clothes is quick.
    pub fn new(design: &Design) -> Self {
        static RECENT: Mutex<VecDeque<(Design, Arc<Bare>)>> = Mutex::new(VecDeque::new());
        let recent = || RECENT.lock().unwrap_or_else(PoisonError::into_inner);
        let mut naked = design.clone();
        naked.settings.retain(|(key, _)| !recipe::CLOTHING.contains(key));
        let kept = recent().iter().find(|it| it.0 == naked).map(|it| it.1.clone());
        let bare = kept.unwrap_or_else(|| Arc::new(Bare::new(&naked)));
        let person = bare.dress(design);
        let mut recent = recent();
        recent.retain(|it| it.0 != naked);
        recent.push_front((naked, bare));
        recent.truncate(KEPT);
        person
    }

    /// The skin, the features, the garments and the parts.
    pub fn layers(&self) -> impl Iterator<Item = &PersonLayer> {
        [&self.skin].into_iter().chain(&self.features).chain(&self.garments).chain(&self.parts)
    }

    fn mesh(&self) -> Mesh {
        let mut mesh = Mesh::default();
        self.layers().for_each(|layer| mesh.append(&layer.visible()));
        mesh
    }

    /// All that can be seen, as one mesh.
    pub fn body(&self) -> Body {
        Body { mesh: self.mesh(), ..self.rigging.clone() }
    }
}
