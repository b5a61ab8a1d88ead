//! Loads a world's files with what a page or a script brings to them.

use crate::abi;
use crate::calls::Failure;
use crate::disk::HostDisk;
use liveling_engine::{Argument, Progress, Rules};
use liveling_host::{Game, Level, files};
use serde::Deserialize;
use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Additions {
    functions: Vec<String>,
    steps: Vec<String>,
    /// If there is a level. Its triangles are the call's bytes.
    markers: Option<Vec<Marker>>,
    headless: bool,
}

#[derive(Deserialize)]
pub struct Marker {
    name: String,
    at: [f32; 3],
    facing: Option<[f32; 3]>,
    #[serde(default)]
    properties: BTreeMap<String, Argument>,
}

/// `corners` are `f32` × 9 for each triangle.
pub fn level(markers: Vec<Marker>, corners: &[u8]) -> Result<Level, String> {
    let (numbers, mut level) = (
        Vec::from_iter(corners.as_chunks().0.iter().copied().map(f32::from_le_bytes)),
        Level::new(),
    );
    if numbers.len() % 9 != 0 {
        return Err(format!(
            "a level has 9 numbers for each triangle, so not {} in all",
            numbers.len()
        ));
    }
    level.add_triangles(numbers.as_chunks().0.as_chunks().0.iter().copied());
    for Marker { name, at, facing, properties } in markers {
        let properties = properties.iter().map(|(name, value)| (name.as_str(), value.clone()));
        level.add_marker(&name, at, facing.unwrap_or_default(), properties);
    }
    Ok(level)
}

pub fn load(path: &Path, additions: Additions, corners: &[u8]) -> Result<Arc<Rules>, Failure> {
    let Additions { functions, steps, markers, headless } = additions;
    let level = markers.map(|markers| level(markers, corners)).transpose()?;
    let mut game = Game {
        level: level.map(|it| it.to_glb().into()),
        is_headless: headless,
        ..Game::default()
    };
    for (index, name) in functions.iter().enumerate() {
        game.extensions.add_function(
            name,
            None,
            Arc::new(move |given| abi::ask_game(&(index, given))),
        )?;
    }
    for name in steps {
        game.extensions.add_step(&name, None, Arc::new(|_| Progress::Waiting))?;
    }
    Ok(game.compile(files::texts(&HostDisk, path)?)?)
}
