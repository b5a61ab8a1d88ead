//! People are judged by where their bones end up, as a viewer would see them.

pub(crate) mod mannequin;
mod walker;
mod walking;
