//! Bodies with a person's skeleton, and the small jobs that move them. `solver` runs those in order.

mod anatomy;
mod arm;
mod bake;
mod blend;
mod contact;
mod finger;
mod foot;
mod footwork;
mod gesture;
mod hands;
mod idle;
mod ik;
mod joint;
mod knees;
mod landmarks;
mod pace;
mod planting;
mod pose;
mod posture;
mod skeleton;
mod solver;
mod step;

pub(crate) use anatomy::Anatomy;
pub use gesture::{Ease, Gesture, Key, Landmark, Spot, Whose};
pub use hands::{Curls, HAND_SHAPES};
pub use joint::Joint;
pub use landmarks::Landmarks;
pub use pose::{ARMS, JOINTS, LEGS};
pub(crate) use pose::{HumanPose, PARTS};
pub use skeleton::{Humanoid, Sole};
pub(crate) use solver::Solver;
