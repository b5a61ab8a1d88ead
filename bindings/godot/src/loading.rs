//! Compiles a world with what a scene brings to it.

use crate::variants;
use godot::prelude::*;
use liveling::{Level, Loader, Progress, Rules};
use send_wrapper::SendWrapper;
use std::sync::{Arc, Once};

pub type Outcome<T = ()> = Result<T, Box<dyn std::error::Error>>;

/// A part of a dictionary that the add-on's own scripts have filled in.
pub fn part<T: FromGodot>(table: &VarDictionary, key: &str) -> Outcome<T> {
    table.get_or_nil(key).try_to().map_err(|why| format!("`{key}`: {why}").into())
}

/// Of `level.gd`'s `triangles` and `markers`. Nothing if the scene has no collision shapes.
pub fn level(scene: &VarDictionary) -> Outcome<Option<Level>> {
    let (corners, mut level) = (part::<PackedVector3Array>(scene, "triangles")?, Level::new());
    // Godot's faces go clockwise.
    level.add_triangles(
        corners.as_slice().as_chunks().0.iter().map(|[a, b, c]| [a, c, b].map(Vector3::to_array)),
    );
    for marker in part::<AnyArray>(scene, "markers")?.iter_shared() {
        let marker = marker.try_to::<VarDictionary>()?;
        let (name, placed) = (
            part::<GString>(&marker, "name")?.to_string(),
            part::<Transform3D>(&marker, "transform")?,
        );
        let properties: Vec<_> = part::<AnyDictionary>(&marker, "properties")?
            .iter_shared()
            .map(|(name, value)| (name.to_string(), value))
            .collect();
        // Metadata may be meant for other scripts, and be of any type.
        let properties = properties
            .iter()
            .filter_map(|(name, value)| Some((name.as_str(), variants::argument(value).ok()?)));
        level.add_marker(
            &name,
            placed.origin.to_array(),
            placed.basis.col_c().to_array(),
            properties,
        );
    }
    Ok((!corners.is_empty()).then_some(level))
}

/// With no `files`, it is the shipped world of that `name`.
pub fn compile(world: &VarDictionary) -> Outcome<Arc<Rules>> {
    let mut loader = Loader::new();
    if let Some(level) = level(&part(world, "level")?)? {
        loader.level(&level);
    }
    for (name, function) in part::<AnyDictionary>(world, "functions")?.iter_shared() {
        keep_to_this_thread();
        let function = SendWrapper::new(function.try_to::<Callable>()?);
        loader.declared_function(&name.to_string(), move |given| {
            let given: Vec<_> = given.iter().map(|it| variants::of_argument(it.1)).collect();
            variants::argument(&function.callv(&given.into_iter().collect::<VarArray>())).ok()
        })?;
    }
    for (name, _) in part::<AnyDictionary>(world, "steps")?.iter_shared() {
        loader.declared_step(&name.to_string(), |_| Progress::Waiting)?;
    }
    let name = part::<GString>(world, "name")?.to_string();
    let Some(files) = world.get("files") else { return Ok(loader.shipped(&name)?) };
    let files = files.try_to::<AnyDictionary>()?;
    let files = files
        .iter_shared()
        .map(|(path, bytes)| Ok((path.to_string(), bytes.try_to::<PackedByteArray>()?)));
    let files = files.collect::<Outcome<Vec<_>>>()?;
    Ok(loader
        .load_files(&name, files.iter().map(|(path, bytes)| (path.as_str(), bytes.as_slice())))?)
}

/// A script may run only on the main thread, so from now on that takes all of a step's work.
fn keep_to_this_thread() {
    static ONCE: Once = Once::new();
    ONCE.call_once(|| {
        std::mem::forget(
            rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread().build(),
        )
    });
}
