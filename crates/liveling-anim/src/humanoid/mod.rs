//! Bodies with a person's skeleton, and the small jobs that move them. `puppet` runs them in order.

mod anatomy;
mod animator;
mod bake;
mod changes;
mod foot;
mod footwork;
mod gesture;
mod idle;
mod ik;
mod joint;
mod landmarks;
mod layer;
mod pace;
mod pose;
mod posture;
mod skeleton;
mod step;

pub(super) use animator::{AnimatorInput, HumanoidAnimator};
pub(super) use changes::Changes;
pub use changes::MOST_LAYERS;
pub use gesture::{Ease, Gesture, Key, Landmark, Spot, Whose};
pub use joint::Joint;
pub use landmarks::Landmarks;
pub use layer::{Layer, Mask};
pub use pose::{ARMS, JOINTS, LEGS};
pub use skeleton::{Humanoid, Sole};
