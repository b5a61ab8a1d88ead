//! What beings do together: scenes, and how they are cast.

mod casting;
mod scene;

pub(crate) use casting::Casting;
pub(crate) use scene::{Company, Role, Scene, ScenePlan, ScenePlanId};
