//! A mesh as one walker finds it: some doors are shut to them, and some links are not for them.

use crate::edges::Edge;
use crate::mesh::{NOWHERE, NavMesh};
use crate::nearest_on;
use glam::{Vec2, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};
use std::ops::Deref;

/// Something on the way that not everyone may pass.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Gate {
    /// The door with this key.
    Door(u32),
    /// The link at this place among those that were placed.
    Link(u32),
    /// Any drop or jump that was found.
    Ledge,
}

/// Someone who stands in the way, and whom a route avoids if there is another.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Blocker {
    /// Where they stand.
    pub at: Vec3,
    /// How far a route keeps from that.
    pub radius: f32,
}

/// A mesh, with what one walker may pass.
#[derive(Clone, Copy)]
pub struct NavQuery<'a> {
    /// The mesh for their size.
    pub mesh: &'a NavMesh,
    /// Whether they may pass a door or a link.
    pub passes: &'a dyn Fn(Gate) -> bool,
    /// Routes go round these. Single steps do not.
    pub blockers: &'a [Blocker],
}

impl Deref for NavQuery<'_> {
    type Target = NavMesh;

    #[inline]
    fn deref(&self) -> &NavMesh {
        self.mesh
    }
}

impl NavMesh {
    /// For a walker who may pass everything.
    pub fn query(&self) -> NavQuery<'_> {
        NavQuery { mesh: self, passes: &|_| true, blockers: &[] }
    }
}

impl NavQuery<'_> {
    /// The polygon beyond an edge, or [`NOWHERE`] if it is a wall to this walker.
    #[inline]
    pub(crate) fn beyond(&self, edge: &Edge) -> u32 {
        let is_shut = edge.is_gate && !(self.passes)(Gate::Door(self.polygon(edge.beyond).door));
        if is_shut { NOWHERE } else { edge.beyond }
    }

    /// Whether a blocker stands on a line that starts in a polygon.
    #[inline]
    pub(crate) fn is_blocked(&self, polygon: u32, line: [Vec2; 2]) -> bool {
        self.blockers.iter().any(|blocker| {
            let at = nearest_on(line, blocker.at.xz());
            // A line that starts beside one may lead away.
            at != line[0]
                && at.distance(blocker.at.xz()) < blocker.radius
                && (self.height(crate::Spot { polygon, at: line[0] }) - blocker.at.y).abs()
                    < self.settings.height
        })
    }
}
