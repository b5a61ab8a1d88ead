//! Meshes from numbers: the generators behind `body.make`, and the ground with its cover.
//!
//! This crate is an internal part of `liveling`, and any release may change it.

mod baking;
mod creature;
mod export;
mod face;
mod fish;
mod glow;
pub mod gltf;
mod image;
mod land;
mod model;
pub mod person;
mod pixel;
mod props;
mod sculpt;

pub use export::exported_body;

use liveling_anim::{Body, Solid};
use liveling_recipes::{BodyMaker, Design, Look, Param, ParamKind, Recipe, Scenery, Site};

pub use pixel::sheet::Sheet;

/// A recipe, and the function that builds its designs.
type Generator = (Recipe, fn(&Design) -> Body);

const GENERATORS: &[Generator] = &[
    creature::GENERATOR,
    person::GENERATOR,
    person::hat::GENERATOR,
    glow::GENERATOR,
    image::GENERATOR,
    model::GENERATOR,
    fish::GENERATOR,
    pixel::picture::GENERATOR,
    pixel::weed::GENERATOR,
    pixel::coral::GENERATOR,
    props::flier::GENERATOR,
    props::stone::GENERATOR,
    props::berry::GENERATOR,
    props::burrow::GENERATOR,
    props::pool::GENERATOR,
    props::plants::TUFT,
    props::plants::FLOWER,
    props::plants::MUSHROOM,
    props::plants::BUSH,
    props::plants::HEATHER,
    props::tree::TREE,
    props::tree::SHRUB,
    props::bed::BED,
    props::bed::FLOWERS,
    props::cottage::GENERATOR,
    props::fence::FENCE,
    props::fence::WALL,
    props::fence::GATE,
    props::fence::DOOR,
    props::furniture::BENCH,
    props::furniture::TABLE,
    props::furniture::SWING,
    props::household::COT,
    props::household::STOOL,
    props::household::COUNTER,
    props::household::OVEN,
    props::household::QUERN,
    props::household::BARREL,
    props::household::LAMP,
    props::goods::LOAF,
    props::goods::MUG,
    props::goods::SACK,
    props::fountain::GENERATOR,
    props::playthings::BALL,
    props::playthings::APPLE,
];

/// Every value that `body.make` can have, with the keys that go with it.
pub const RECIPES: &[Recipe] = &{
    let mut recipes = [GENERATORS[0].0; GENERATORS.len()];
    let mut index = 0;
    while index < recipes.len() {
        recipes[index] = GENERATORS[index].0;
        index += 1;
    }
    recipes
};

/// Builds the bodies of [`RECIPES`].
#[derive(Clone, Copy, Debug, Default)]
pub struct Looks;

impl BodyMaker for Looks {
    fn recipes(&self) -> &'static [Recipe] {
        RECIPES
    }

    fn make(&self, design: &Design) -> Body {
        let generator = GENERATORS.iter().find(|(recipe, _)| recipe.name == design.make);
        let mut body = generator.map(|(_, make)| make(design)).unwrap_or_default();
        for vertex in &body.mesh.vertices {
            body.radius = body.radius.max(vertex.position.with_y(0.0).length());
            body.height = body.height.max(vertex.position.y);
        }
        if body.solids.is_empty() {
            body.solids = Solid::fitted(&body, &body.mesh);
        }
        model::borrow_clips(design, &mut body);
        body
    }

    fn scenery(&self, look: &Look, site: &Site) -> Scenery {
        land::scenery(self, look, site)
    }
}

const fn param(name: &'static str, kind: ParamKind) -> Param {
    Param { name, kind }
}
