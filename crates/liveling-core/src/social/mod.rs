//! What beings are to each other: what they see, remember and hold about one another, and the
//! scenes that they play together.

mod bond;
mod casting;
mod memory;
mod scene;
mod sight;

pub(crate) use bond::{Bond, BondField, BondRules, Recollection, Recollections, Subject};
pub(crate) use casting::Casting;
pub(crate) use memory::{Memory, MemoryKind};
pub(crate) use scene::{Company, Member, Role, Scene, ScenePlan, ScenePlanId};
pub(crate) use sight::{Faculties, Sight};
