//! People are judged by where their bones end up, as a viewer would see them.

mod mannequin;
mod walker;
mod walking;
