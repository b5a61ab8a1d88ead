//! A world's folder as an asset.

use bevy_asset::io::Reader;
use bevy_asset::{Asset, AssetLoader, AssetPath, AssetServer, LoadContext};
use bevy_ecs::prelude::*;
use bevy_reflect::TypePath;
use bevy_tasks::futures_lite::StreamExt;
use std::path::Path;

/// The files of a world's folder. Load its `world.toml` with the `AssetServer`.
#[derive(Asset, TypePath, Clone)]
pub struct WorldFiles {
    pub(crate) name: String,
    pub(crate) files: Vec<(String, Vec<u8>)>,
}

impl WorldFiles {
    /// Of files that are in memory, each with its path from the folder.
    pub fn new<'a>(name: &str, files: impl IntoIterator<Item = (&'a str, &'a [u8])>) -> Self {
        let files = files.into_iter().map(|(path, bytes)| (path.into(), bytes.into()));
        Self { name: name.into(), files: files.collect() }
    }
}

#[derive(TypePath)]
pub(crate) struct FolderLoader(AssetServer);

impl FromWorld for FolderLoader {
    fn from_world(world: &mut World) -> Self {
        Self(world.resource::<AssetServer>().clone())
    }
}

impl AssetLoader for FolderLoader {
    type Asset = WorldFiles;
    type Settings = ();
    type Error = BevyError;

    async fn load(
        &self,
        reader: &mut dyn Reader,
        (): &(),
        context: &mut LoadContext<'_>,
    ) -> Result<WorldFiles> {
        let main = context.path().clone();
        let home = main.path().parent().unwrap_or(Path::new(""));
        let source = self.0.get_source(main.source())?.reader();
        let (mut folders, mut files) = (vec![home.to_path_buf()], Vec::new());
        while let Some(folder) = folders.pop() {
            for path in source.read_directory(&folder).await?.collect::<Vec<_>>().await {
                let name = path.strip_prefix(home)?.to_string_lossy().replace('\\', "/");
                let mut bytes = Vec::new();
                if source.is_directory(&path).await? {
                    folders.push(path);
                    continue;
                } else if path == main.path() {
                    reader.read_to_end(&mut bytes).await?;
                } else {
                    // Read this way, a change of the file reloads the asset.
                    bytes = context
                        .read_asset_bytes(
                            AssetPath::from(path).with_source(main.source().clone_owned()),
                        )
                        .await?;
                }
                files.push((name, bytes));
            }
        }
        Ok(WorldFiles {
            name: home.file_name().map_or("world".into(), |it| it.to_string_lossy().into()),
            files,
        })
    }
}
