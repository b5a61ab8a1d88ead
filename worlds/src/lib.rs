//! The worlds and packages that ship with liveling, as text.

/// Every shipped file as (path, text). A world is a folder with a `world.toml`, and a package is
/// `packages/NAME.toml`.
pub const FILES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/files.rs"));

/// The names of the shipped worlds.
pub fn names() -> impl Iterator<Item = &'static str> {
    FILES.iter().filter_map(|(path, _)| path.strip_suffix("/world.toml"))
}
