//! A world's `[navigation]` and `[links]`.

use super::BakedNavmesh;
use crate::motion::Mover;
use liveling_formula::KindSet;
use liveling_nav::{Ledges, LinkPlan, Settings};
use std::sync::{Arc, Mutex};

/// In centimetres: what a radius is rounded up to if it is the same for its whole kind, if it is
/// not, and if it is over a metre. Each size has a mesh, so there should be few.
const RADIUS_STEPS: [f32; 3] = [5.0, 10.0, 25.0];
/// In cells. A walker who is wider than this keeps only so far from walls.
const WIDEST: f32 = 99.0;

#[derive(Default)]
pub struct Navigation {
    /// Those of the first mesh, which serves whoever has no size of their own.
    pub settings: Settings,
    /// Whether the author gave `agent.radius`, so that the first mesh serves smaller walkers too.
    pub shares_radius: bool,
    /// Walkers avoid others whose middles are this near.
    pub notice: f32,
    /// Whether walkers slow down in a crowd.
    pub crowding: bool,
    /// The kinds that keep to a mesh.
    pub walkers: KindSet,
    /// The solids that the meshes are baked round.
    pub fixed: KindSet,
    pub doors: KindSet,
    /// Each with its name and who may take it.
    pub links: Vec<(String, LinkPlan, KindSet)>,
    pub ledges: Ledges,
    /// Who may take the drops and jumps that are found.
    pub leapers: KindSet,
    /// The latest, so that a snapshot or another world of these rules bakes only what differs.
    pub cache: Mutex<Option<Arc<BakedNavmesh>>>,
}

/// The radius and the height that a mesh is baked for, in metres.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Size {
    pub radius: f32,
    pub height: f32,
}

impl Navigation {
    pub fn usual_size(&self) -> Size {
        Size { radius: self.settings.radius, height: self.settings.height }
    }

    /// The size of the mesh for a walker.
    #[inline]
    pub fn size_of(&self, mover: &Mover, radius: f32) -> Size {
        let usual = self.settings.radius;
        let height = mover.height.unwrap_or(self.settings.height);
        if radius == usual || radius == 0.0 || self.shares_radius && radius < usual {
            return Size { radius: usual, height };
        }
        let step = RADIUS_STEPS
            [if radius > 1.0 { 2 } else { usize::from(mover.radius.known().is_none()) }];
        // Without SSE 4 `ceil` is a call, and each walker asks this in each step.
        let steps = radius * 100.0 / step - 1e-3;
        let whole = steps as u32 as f32;
        let rounded = (whole + f32::from(whole < steps)) * step / 100.0;
        Size { radius: rounded.min(WIDEST * self.settings.cell_width), height }
    }
}
