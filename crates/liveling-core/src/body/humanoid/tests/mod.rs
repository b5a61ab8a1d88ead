//! People are judged by where their bones end up, as a viewer would see them.

pub(crate) mod mannequin;
mod outdoors;
mod walker;
mod walking;
