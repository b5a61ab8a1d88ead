//! Why a being is moving, or is not.

use crate::world::Being;
use serde::{Deserialize, Serialize};

/// How a being is getting on toward its goal. It means the same with and without `[navigation]`.
///
/// The last three mean that it [is stuck](Self::is_stuck). They last until it next sets out or
/// begins an activity.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Movement {
    /// It has no goal.
    #[default]
    Idle,
    /// It is on its way.
    Moving,
    /// It is on its way, but others hold it up or it is letting them by.
    Waiting,
    /// It has got there.
    Arrived,
    /// There is no way there, and it is as near as it can get.
    NoRoute,
    /// It has got no nearer for a long time, and has given up.
    Blocked,
    /// It has no ground to walk on.
    OffMesh,
}

impl Movement {
    /// Whether it has stopped short of its goal.
    pub fn is_stuck(self) -> bool {
        matches!(self, Self::NoRoute | Self::Blocked | Self::OffMesh)
    }
}

impl Being<'_> {
    /// How it is getting on toward the goal of its `go` step or, on a navmesh, of its steering.
    pub fn movement(self) -> Movement {
        self.world.state.motion.status[self.row]
    }
}
