//! Bodies with a person's skeleton, and the small jobs that move them. `puppet` runs them in order.

mod anatomy;
mod bake;
mod carriage;
mod changes;
mod foot;
mod footwork;
mod gesture;
mod idle;
mod joint;
mod landmarks;
mod layer;
mod pace;
mod pose;
mod puppet;
mod reaching;
mod skeleton;
mod step;
#[cfg(test)]
pub(crate) mod tests;

pub(super) use changes::Changes;
pub(crate) use changes::MOST_LAYERS;
pub use gesture::Gesture;
pub(crate) use gesture::{Ease, Key, Landmark, Spot, Whose};
pub use joint::Joint;
pub(crate) use landmarks::Landmarks;
pub(crate) use layer::{Layer, Mask};
pub(crate) use pose::{ARMS, JOINTS, LEGS};
pub(super) use puppet::{Direction, Puppet};
pub use skeleton::{Humanoid, Sole};
