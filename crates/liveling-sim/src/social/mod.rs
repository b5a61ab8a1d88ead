//! What beings are to each other: what they see, remember and hold about one another, and the
//! scenes that they play together.

pub(crate) mod bond;
pub(crate) mod casting;
pub(crate) mod memory;
pub(crate) mod scene;
pub(crate) mod sight;
pub mod speech;

pub(crate) use bond::{AllRelations, Bond, BondRules, Relations};
pub use bond::{BondField, Subject};
pub(crate) use memory::Memory;
pub use memory::MemoryKind;
pub(crate) use scene::{Member, RunningScenes, Scene};
pub use scene::{Role, ScenePlan, ScenePlanId};
pub use sight::{Capacities, Sight};
