//! Bodies with a person's skeleton, and the small jobs that move them.

mod joint;
mod skeleton;

pub use joint::Joint;
pub use skeleton::{Humanoid, Sole};
