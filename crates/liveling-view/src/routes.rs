//! The navigation mesh and the routes across it, as lines for a viewer who asks to see them.

use crate::Observed;
use crate::neighbourhood::Neighbourhood;
use glam::{Vec2, Vec3};
use liveling_sim::motion::walkers::navmesh;
use liveling_sim::space::hills;

/// A line is drawn in pieces of at most this many metres, so that it can follow the ground.
const LONGEST: f32 = 2.0;
/// The mesh is shown for this many metres each way.
const SHOWN: f32 = 120.0;

#[derive(Default)]
pub(super) struct Routes {
    /// The digest of the mesh that the viewer has, and the middle of the part that it has.
    sent: Option<(u64, Vec2)>,
}

impl Routes {
    /// The mesh's edges round a point, unless the viewer has them.
    pub fn mesh(&mut self, world: Observed, near: Vec2) -> Option<Vec<u8>> {
        let digest = navmesh::digest(&world)?;
        if self
            .sent
            .is_some_and(|(sent, middle)| sent == digest && middle.distance(near) < SHOWN / 2.0)
        {
            return None;
        }
        self.sent = Some((digest, near));
        Some(draped(world, navmesh::lines(&world, [near - SHOWN, near + SHOWN])))
    }

    /// What is left of each route near the camera.
    pub fn followed(world: Observed, around: &Neighbourhood) -> Vec<u8> {
        let routes: Vec<_> =
            around.members(world).map(|being| navmesh::route_line(&world, being.row)).collect();
        draped(world, routes.iter().flat_map(|route| route.windows(2)).map(|leg| [leg[0], leg[1]]))
    }
}

fn draped(world: Observed, lines: impl IntoIterator<Item = [Vec3; 2]>) -> Vec<u8> {
    let mut bytes = Vec::new();
    for [from, to] in lines {
        let pieces = (from.distance(to) / LONGEST).ceil();
        for end in (0..pieces as u32).flat_map(|piece| [piece, piece + 1]) {
            let Vec3 { x, y, z } = from.lerp(to, end as f32 / pieces);
            let point = [x, hills::floor_height(&world, [x, z].into(), y), z];
            bytes.extend(point.into_iter().flat_map(f32::to_le_bytes));
        }
    }
    bytes
}
