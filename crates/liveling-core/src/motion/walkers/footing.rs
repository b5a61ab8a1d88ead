//! Which polygon and which floor each row stands on.

use crate::navigation::{NavMesh, Sought, Spot};
use crate::world::{Row, World};
use glam::Vec2;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Footing {
    /// Only a walker has one.
    polygon: Option<u32>,
    /// Near enough to that of its floor to tell which. Nothing until it has been placed.
    pub height: Option<f32>,
}

impl Footing {
    #[inline]
    pub fn on(mesh: &NavMesh, spot: Spot) -> Self {
        Self { polygon: Some(spot.polygon), height: Some(mesh.height(spot)) }
    }

    pub fn adrift(height: Option<f32>) -> Self {
        Self { polygon: None, height: height.filter(|height| height.abs() < 1e6) }
    }

    pub fn is_sound(self, mesh: &NavMesh, at: Vec2) -> bool {
        self.height == Self::adrift(self.height).height
            && self.polygon.is_none_or(|polygon| mesh.holds(Spot { polygon, at }))
    }
}

impl World {
    #[inline]
    fn footing(&self, row: Row) -> Footing {
        self.state.motion.footing.get(row.index()).copied().unwrap_or_default()
    }

    /// Where a walker is on the mesh.
    #[inline]
    pub(super) fn spot(&self, row: Row) -> Option<Spot> {
        Some(Spot { polygon: self.footing(row).polygon?, at: self.state.motion.position[row] })
    }

    /// A height that tells which floor of a level a row is on. It is 0 without a level.
    #[inline]
    pub(crate) fn storey(&self, row: Row) -> f32 {
        let row = self.state.hands.holder[row].map_or(row, |holder| holder.row());
        self.footing(row).height.or(self.kind(row).mover.floor).unwrap_or(0.0)
    }

    /// The height of the floor under a row.
    pub(crate) fn floor_of(&self, row: Row) -> f32 {
        self.floor_beside(row, self.state.motion.position[row], self.storey(row))
    }

    /// The height of a row's floor at a point close by. A host's ground is taken to be level there.
    pub(crate) fn floor_beside(&self, row: Row, at: Vec2, near: f32) -> f32 {
        self.hosted_floor(row).unwrap_or_else(|| self.floor_height(at, near))
    }

    /// The island that a row is on, or else the largest.
    fn island(&self, mesh: &NavMesh, row: Option<Row>) -> u32 {
        let polygon = row.and_then(|row| self.footing(row).polygon);
        polygon.map_or(mesh.mainland(), |polygon| mesh.island(polygon))
    }

    /// Whether a row could walk to a point. True for all if there is no mesh.
    pub(crate) fn can_reach(&self, row: Option<Row>, point: Vec2) -> bool {
        self.mesh().is_none_or(|mesh| mesh.covers(point, self.island(mesh, row)))
    }

    /// Takes a row off the mesh, for as long as it is carried.
    pub(in crate::motion) fn lift(&mut self, row: Row) {
        if let Some(footing) = self.state.motion.footing.get_mut(row.index()) {
            *footing = Footing::adrift(footing.height);
        }
        self.locomotion.forget_route(row);
    }

    /// Makes a row's next placing on a level go to the floor that is nearest to a height.
    pub(crate) fn choose_floor(&mut self, row: Row, height: f32) {
        if self.rules.level.is_some() {
            self.state.motion.set_footing(row, Footing::adrift(Some(height)));
        }
    }

    /// On a level, places a row anew on the floor that is nearest to a height.
    pub(crate) fn move_to_floor(&mut self, row: Row, at: Vec2, height: f32) {
        if self.rules.level.is_some() {
            self.choose_floor(row, height);
            self.place(row, at);
        }
    }

    /// Puts a row where its host says, or a walker as near as the mesh allows. It keeps its route.
    pub(in crate::motion) fn set_down(&mut self, row: Row, at: Vec2, floor: Option<f32>) {
        let floor = floor.filter(|_| self.rules.level.is_some());
        let sought =
            Sought { at, height: floor.unwrap_or(self.storey(row)), sure: floor.is_some() };
        let mesh = self.mesh().filter(|_| self.kind(row).mover.routed);
        let found = mesh.and_then(|mesh| {
            mesh.nearest(sought, None).map(|spot| (spot.at, Footing::on(mesh, spot)))
        });
        let (at, footing) =
            found.unwrap_or((at, Footing::adrift(floor.or(self.footing(row).height))));
        let motion = &mut self.state.motion;
        motion.position[row] = at;
        if self.rules.navigation.is_some() {
            motion.set_footing(row, footing);
            self.locomotion.fit_routes();
        }
    }

    /// Puts a walker on the nearest walkable point, and anything else at the very point.
    pub(in crate::motion) fn stand(&mut self, row: Row, at: Vec2) {
        let (mover, was) = (&self.kind(row).mover, self.footing(row));
        // A height that was given for this placing is meant. One left from the last is a guess.
        let sure = was.polygon.is_none() && was.height.or(mover.floor).is_some();
        let sought = Sought { at, height: self.storey(row), sure };
        let wanted = self.mesh().filter(|_| mover.routed || self.rules.level.is_some() && !sure);
        let found = wanted.and_then(|mesh| {
            let own =
                mesh.approach(sought, self.island(mesh, Some(row))).filter(|it| it.1 && !sure);
            let spot = own.map(|it| it.0).or_else(|| mesh.nearest(sought, None))?;
            Some((spot.at, Footing::on(mesh, spot)))
        });
        let (at, footing) = match found {
            Some(found) if mover.routed => found,
            Some((_, footing)) => (at, Footing::adrift(footing.height)),
            None => (at, Footing::adrift(was.height.or(mover.floor))),
        };
        self.state.motion.position[row] = at;
        self.state.motion.set_footing(row, footing);
        self.locomotion.fit_routes();
        self.locomotion.forget_route(row);
    }
}
