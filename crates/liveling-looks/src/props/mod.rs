//! Buildings, things, plants and small fliers.

pub mod bed;
pub mod berry;
pub mod burrow;
pub mod cottage;
pub mod fence;
pub mod flier;
mod foliage;
pub mod fountain;
pub mod furniture;
pub mod goods;
pub mod household;
mod joinery;
pub mod plants;
pub mod playthings;
pub mod pool;
pub mod stone;
pub mod tree;

use crate::param;
use crate::sculpt::place;
use fastrand::Rng;
use glam::{Affine3A, Quat, Vec3};
use liveling_anim::{Body, Mesh};
use liveling_recipes::{Design, Param, ParamKind};

const COLOUR: Param = param("colour", ParamKind::Colour);
const TRIM: Param = param("trim", ParamKind::Colour);

fn dice(design: &Design) -> Rng {
    Rng::with_seed(design.seed.into())
}

/// A body with no bones, `size` times as large as its mesh.
fn rigid(mesh: Mesh, size: f32) -> Body {
    Body { mesh: stand(mesh, Vec3::ZERO, 0.0, size), ..Body::default() }
}

/// Scales a mesh, turns it about the upright and moves it.
fn stand(mesh: Mesh, at: Vec3, heading: f32, size: f32) -> Mesh {
    let turn = Quat::from_rotation_y(heading);
    place(mesh, Affine3A::from_scale_rotation_translation(Vec3::splat(size), turn, at), None)
}
