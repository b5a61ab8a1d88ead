//! A game's own level, as triangles and named places.

use glam::{Mat4, Vec2, Vec3};
use liveling_engine::Argument;
use serde_json::Value;

/// What is walked on and bumped into, and the places that a world's files can name. It takes the place of
/// the world's own ground, and is read as a level's file would be.
#[derive(Clone, Debug, Default)]
pub struct Level {
    triangles: Vec<[Vec3; 3]>,
    markers: Vec<(String, Mat4, Value)>,
}

impl Level {
    /// With nothing in it.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds triangles, in metres with y up. Their corners go anticlockwise when seen from outside.
    pub fn add_triangles(
        &mut self,
        triangles: impl IntoIterator<Item = [[f32; 3]; 3]>,
    ) -> &mut Self {
        self.triangles.extend(triangles.into_iter().map(|corners| corners.map(Vec3::from)));
        self
    }

    /// Adds a named place. Formulas read it as `level.NAME`, and a kind's `markers` start one of that
    /// kind there. Among its `properties`, `kind` does that too, and the others give fields.
    pub fn add_marker<'a>(
        &mut self,
        name: &str,
        at: [f32; 3],
        facing: [f32; 3],
        properties: impl IntoIterator<Item = (&'a str, Argument)>,
    ) -> &mut Self {
        let turn =
            liveling_formula::turn_toward(Vec2::new(facing[0], facing[2]).normalize_or(Vec2::Y));
        let extras = properties.into_iter().map(|(name, value)| (name, serde_json::json!(value)));
        self.markers.push((
            name.into(),
            Mat4::from_mat3_translation(turn, at.into()),
            extras.collect(),
        ));
        self
    }

    /// As a `.glb` file. With that as a world's `ground.level`, the commands run it as the game does.
    pub fn to_glb(&self) -> Vec<u8> {
        let markers = self
            .markers
            .iter()
            .map(|(name, matrix, extras)| (name.as_str(), *matrix, extras.clone()));
        liveling_assets::write_level(&self.triangles, markers)
    }
}
