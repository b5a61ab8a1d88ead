//! The worlds and packages that ship with liveling, as text.
//!
//! This crate is an internal part of `liveling`, and any release may change it.

/// Every shipped file as (path, text). A world is a folder with a `world.toml`, and a package is
/// `packages/NAME.toml`.
pub static FILES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/files.rs"));

/// The names of the shipped worlds.
pub fn names() -> impl Iterator<Item = &'static str> {
    FILES.iter().filter_map(|(path, _)| path.strip_suffix("/world.toml"))
}

/// The `picture.jpg` of a shipped world, if it has one.
pub fn picture(world: &str) -> Option<&'static [u8]> {
    const PICTURES: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/pictures.rs"));
    PICTURES.iter().find(|(name, _)| *name == world).map(|(_, picture)| *picture)
}
