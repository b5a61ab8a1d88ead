//! Starts the world once its files are there, and carries it over each edit of them.

use crate::{LiveWorld, WorldFiles};
use bevy_asset::{AssetEvent, Assets, Handle};
use bevy_ecs::prelude::*;
use bevy_log::{error, warn};
use liveling::{Loader, Options, World};
use std::error::Error;

/// Insert it to run a world. A change of it, or of its files, carries the running world over.
#[derive(Resource)]
#[non_exhaustive]
pub struct Liveling {
    /// Of the world's `world.toml`.
    pub files: Handle<WorldFiles>,
    /// With your level, functions and steps.
    pub loader: Loader,
    /// The seed and the dials.
    pub options: Options,
    /// The world goes on from this, in place of any that is running. It is taken once that is done.
    pub snapshot: Option<Vec<u8>>,
    /// Whether the world keeps its inputs from its start, for [`World::recording`].
    pub records: bool,
}

impl Liveling {
    /// With the default options.
    pub fn new(files: Handle<WorldFiles>, loader: Loader) -> Self {
        Self { files, loader, options: Options::default(), snapshot: None, records: false }
    }

    fn open(
        &mut self,
        own: &WorldFiles,
        running: Option<&World>,
    ) -> Result<World, Box<dyn Error + Send + Sync>> {
        let files = own.files.iter().map(|(path, bytes)| (path.as_str(), bytes.as_slice()));
        let rules = self.loader.load_files(&own.name, files)?;
        let mut world = match (self.snapshot.take(), running) {
            (Some(snapshot), _) => World::restore(rules, &snapshot)?,
            (None, Some(running)) => running.revise(rules)?,
            (None, None) => World::spawn(rules, self.options.clone())?,
        };
        if self.records {
            world.start_recording();
        }
        Ok(world)
    }
}

/// The files have mistakes, which are also logged, or the world was refused. A running world goes on as it was.
///
/// It holds a [`LoadError`](liveling::LoadError) or a [`Refusal`](liveling::Refusal).
#[derive(Message, Debug)]
pub struct LoadFailed(pub Box<dyn Error + Send + Sync>);

pub(crate) fn load(
    mut commands: Commands,
    (wanted, live): (Option<ResMut<Liveling>>, Option<ResMut<LiveWorld>>),
    (assets, mut changes): (Res<Assets<WorldFiles>>, MessageReader<AssetEvent<WorldFiles>>),
    mut is_due: Local<bool>,
) {
    let Some(mut wanted) = wanted else { return };
    *is_due |= wanted.is_changed()
        | (changes.read().filter(|it| it.is_modified(&wanted.files)).count() > 0);
    let Some(files) = assets.get(&wanted.files).filter(|_| *is_due) else { return };
    *is_due = false;
    match wanted.bypass_change_detection().open(files, live.as_deref().map(|it| &**it)) {
        Ok(world) => {
            let losses = world
                .migration()
                .unwrap_or_default()
                .iter()
                .map(|it| format!("the world's files have no place for {it}"));
            losses.chain(world.warnings()).for_each(|warning| warn!("{warning}"));
            match live {
                Some(mut live) => live.replace(world),
                None => commands.insert_resource(LiveWorld::new(world)),
            }
        }
        Err(why) => {
            error!("{why}");
            commands.write_message(LoadFailed(why));
        }
    }
}
