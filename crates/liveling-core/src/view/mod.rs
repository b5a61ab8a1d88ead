//! What one viewer sees of a world. Nothing here can change the world.

mod fields;

pub use fields::Fields;
