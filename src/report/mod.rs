//! Puts a report into words, for the terminal and as a page.

mod findings;
mod markup;
mod page;
mod plots;
mod text;

pub use findings::{findings, span};
pub use page::page;
pub use text::text;
