//! Keeps the chart up to date with the fixed solids, and answers questions about it.

use super::footing::Footing;
use super::route::Route;
use crate::navigation::{Block, NavMesh};
use crate::space::Chart;
use crate::world::{KindId, Refusal, Row, World};
use glam::{Vec2, Vec3, Vec3Swizzles};

/// A being looks from, and is looked at, this share of the agent's height above its floor.
const EYE: f32 = 0.8;

/// What a `solid` table says.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Bulk {
    /// Across and along its facing. Without them it is round.
    pub size: Option<Vec2>,
    pub height: Option<f32>,
}

impl World {
    #[inline]
    pub(crate) fn chart(&self) -> Option<&Chart> {
        self.moving.walking.chart.as_deref()
    }

    pub(crate) fn mesh(&self) -> Option<&NavMesh> {
        self.chart().map(|chart| &chart.mesh)
    }

    /// Which round of placing a kind is in. The mesh is baked between the two.
    pub(crate) fn round_of(&self, kind: KindId) -> usize {
        let early = |fixed: crate::world::KindSet| {
            fixed.contains(kind) || self.rules.kinds[kind.index()].thing
        };
        self.rules.navigation.as_ref().map_or(0, |it| usize::from(!early(it.fixed)))
    }

    /// Surveys before each round of placing, and refuses a world that can have no mesh.
    pub(crate) fn survey_site(&mut self, patch: u32) -> Result<(), Refusal> {
        if self.rules.level.is_some() && self.state.scale > 1 {
            return Err(Refusal("a world whose ground is a `level` has only the scale 1".into()));
        }
        if patch == 0 {
            self.survey();
        }
        let failure = self.chart().and_then(|chart| chart.failure.as_ref());
        failure
            .map_or(Ok(()), |why| Err(Refusal(format!("cannot bake the navigation mesh: {why}"))))
    }

    /// Bakes the mesh if a fixed solid has changed, and puts everyone on it.
    pub(crate) fn survey(&mut self) {
        let Some(navigation) =
            self.rules.navigation.as_ref().filter(|_| !self.moving.walking.fresh)
        else {
            return;
        };
        let solids: Vec<_> =
            self.rows_of(navigation.fixed).filter_map(|row| self.block(row)).collect();
        let chart = navigation.chart(&self.rules, &self.land, self.hill_dice(), &solids);
        self.moving.walking.fresh = true;
        if self.chart().is_some_and(|old| old.digest == chart.digest) {
            return;
        }
        let (rows, motion) = (self.state.len(), &mut self.state.motion);
        let same = std::mem::replace(&mut motion.navmesh, chart.digest) == chart.digest;
        motion.footing.resize(rows, Footing::default());
        self.locomotion.fit_routes();
        self.moving.walking.chart = Some(chart.clone());
        for row in (0..rows).map(Row::at) {
            // A snapshot may be damaged, or from a release that baked another mesh.
            let (motion, mesh) = (&mut self.state.motion, &chart.mesh);
            let (footing, route) = (&mut motion.footing[row], &mut self.locomotion.routes[row]);
            if !(same && footing.is_sound(mesh, motion.position[row]) && route.is_sound(mesh)) {
                (*footing, *route) = (Footing::adrift(footing.height), Route::default());
                let free = self.is_occupied(row) && self.state.hands.holder[row].is_none();
                if free && self.kind(row).mover.routed {
                    self.stand(row, self.state.motion.position[row]);
                    self.disturb(self.state.rows.kind[row]);
                }
            }
        }
    }

    /// The shape of a fixed solid that nobody is carrying, with its floor as its bottom.
    pub(super) fn block(&self, row: Row) -> Option<Block> {
        let navigation = self.rules.navigation.as_ref()?;
        let (Bulk { size, height }, bottom) = (self.kind(row).mover.bulk, self.storey(row));
        (self.is(row, navigation.fixed) && self.state.hands.holder[row].is_none()).then(|| Block {
            centre: self.state.motion.position[row],
            axis: size.map_or(Vec2::X, |_| self.heading(row).perp()),
            half: size.map_or(Vec2::splat(self.radius(row)), |size| size / 2.0),
            round: size.is_none(),
            bottom,
            top: bottom + height.unwrap_or(navigation.settings.height),
            opaque: self.is(row, self.rules.opaque),
        })
    }

    /// Whether the level, or anything fixed and opaque, lies between two rows at the height of eyes.
    pub(crate) fn is_screened(&self, row: Row, other: Row) -> bool {
        let Some(navigation) = &self.rules.navigation else { return false };
        let [from, to] = [row, other].map(|row| {
            let height = self.floor_of(row) + EYE * navigation.settings.height;
            self.state.motion.position[row].extend(height).xzy()
        });
        let hides = |block: &Block| block.opaque && block.centre != to.xz();
        self.chart().is_some_and(|chart| chart.ray(from, to, hides).is_some())
            || self.rules.level.as_ref().is_some_and(|level| level.ray(from, to).is_some())
    }

    /// It changes whenever [`Self::mesh_lines`] do. Nothing without `[navigation]`.
    pub(crate) fn mesh_digest(&self) -> Option<u64> {
        self.chart().map(|chart| chart.digest)
    }

    /// The edges of the mesh, lying on the ground.
    pub(crate) fn mesh_lines(&self) -> Vec<[Vec3; 2]> {
        let lowered = |point: Vec3| point.with_y(self.floor_height(point.xz(), point.y));
        self.mesh()
            .into_iter()
            .flat_map(NavMesh::lines)
            .map(|(ends, _)| ends.map(lowered))
            .collect()
    }

    /// What is left of a row's route, lying on the ground. Empty if it is following none.
    pub(crate) fn route_line(&self, row: Row) -> Vec<Vec3> {
        let route = self.locomotion.routes.get(row.index()).filter(|it| it.is_under_way());
        let Some(((mesh, spot), route)) = self.mesh().zip(self.spot(row)).zip(route) else {
            return Vec::new();
        };
        mesh.drape(spot, &route.corners, |at, near| self.floor_height(at, near))
    }
}
