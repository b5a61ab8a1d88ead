//! People, built from measures.

mod hair;
#[allow(missing_docs)]
pub mod head;
pub mod survey;
