//! What a viewer is told of the artists' files that it draws itself.

use glam::Vec3;
use liveling_anim::{Mesh, ModelFile, ModelInstance};
use liveling_recipes::Placement;
use serde::Serialize;
use std::sync::Arc;

/// One copy of a file.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct DrawnModel {
    /// The hash of its entry in some frame's `files`.
    pub file: String,
    /// From its scene's space to the body's, by columns.
    pub placing: [f32; 16],
    /// Each node's index, its bone, whether its mesh is shown, and the first of its morphs if the body weighs them.
    pub nodes: Vec<(usize, u16, bool, Option<usize>)>,
    #[serde(skip)]
    pub source: Arc<ModelFile>,
}

/// The files that are part of a mesh.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct MeshModels {
    /// They are drawn beside the mesh's own triangles, if it has any.
    pub models: Vec<DrawnModel>,
    /// The lowest and highest corner of all of it, at rest.
    pub bounds: [[f32; 3]; 2],
}

/// A file that is part of the scenery.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct SceneryModel {
    /// It has no bones.
    pub model: DrawnModel,
    /// Each one's x, y, z, heading and scale.
    pub copies: Vec<[f32; 5]>,
    /// Whether it is the level, which is walked on.
    pub level: bool,
}

impl DrawnModel {
    fn of(model: &ModelInstance) -> Self {
        let nodes =
            model.nodes.iter().map(|it| (it.index, it.bone.0, it.shown, it.morphs.clone().next()));
        Self {
            file: format!("{:x}", model.file.hash),
            placing: glam::Mat4::from(model.placing).to_cols_array(),
            nodes: nodes.collect(),
            source: model.file.clone(),
        }
    }
}

impl MeshModels {
    /// Nothing if it has none.
    pub(super) fn of(mesh: &Mesh) -> Option<Self> {
        mesh.models.first()?;
        let points = || mesh.vertices.iter().map(|vertex| vertex.position);
        let bounds = [points().reduce(Vec3::min)?, points().reduce(Vec3::max)?].map(Into::into);
        Some(Self { models: mesh.models.iter().map(DrawnModel::of).collect(), bounds })
    }
}

impl SceneryModel {
    pub(super) fn fixture(model: &ModelInstance, level: bool) -> Self {
        Self { model: DrawnModel::of(model), copies: vec![[0.0, 0.0, 0.0, 0.0, 1.0]], level }
    }

    pub(super) fn cover(model: &ModelInstance, copies: &[Placement]) -> Self {
        let copies = copies
            .iter()
            .map(|it| [it.position.x, it.position.y, it.position.z, it.heading, it.scale]);
        Self { model: DrawnModel::of(model), copies: copies.collect(), level: false }
    }
}
