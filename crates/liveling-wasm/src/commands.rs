//! The commands of the npm package, which are those of the command line over Node's files.

use crate::calls::Answer;
use crate::disk::HostDisk;
use crate::running::Spawn;
use liveling_host::site::{self, Files, SiteOptions};
use liveling_host::{Disk, Outcome, PathEntry, check, schema, starter};
use serde_json::json;
use std::path::Path;

/// More bytes than the engine or any file of the viewer has.
const MOST_BYTES: u64 = 256 << 20;

pub fn check(path: &Path, json: bool) -> Answer {
    let (printed, outcome) = check::run(&HostDisk, path, json);
    Answer::of(&json!({"printed": printed, "failure": outcome.err().map(|why| why.to_string())}))
}

pub fn new(folder: &Path, from: Option<&Path>) -> Outcome<Answer> {
    Ok(Answer::of(&starter::create(&HostDisk, folder, from, "npx liveling")?))
}

pub fn schema(folder: Option<&Path>) -> Outcome<Answer> {
    Ok(match folder {
        Some(folder) => Answer::of(&schema::renew(&HostDisk, folder)?),
        None => Answer::of(schema::text().trim_end()),
    })
}

/// `viewer` is the package's folder of the built viewer, and `engine` the file of this very code.
pub fn site(
    world: &Path,
    output: &Path,
    spawn: Spawn,
    viewer: &Path,
    engine: &Path,
) -> Outcome<Answer> {
    let wish = SiteOptions { world, output, seed: spawn.seed()?, dials: spawn.dials };
    let mut files = Files::new();
    gather(viewer, "", &mut files)?;
    let engine = || Ok(HostDisk.read(engine, MOST_BYTES)?);
    Ok(Answer::of(&site::export(&HostDisk, &wish, files, engine)?))
}

/// Adds every file under `folder`, with `prefix` before its path from there.
fn gather(folder: &Path, prefix: &str, files: &mut Files) -> Outcome {
    for name in HostDisk.list(folder)? {
        let path = folder.join(&name);
        if HostDisk.kind(&path) == Some(PathEntry::Folder) {
            gather(&path, &format!("{prefix}{name}/"), files)?;
        } else {
            files.insert(format!("{prefix}{name}"), HostDisk.read(&path, MOST_BYTES)?);
        }
    }
    Ok(())
}
