//! `export snapshot`, `export list` and `import`: a saved world, or a part of it, to and from a file.

use super::opening::read_snapshot;
use super::overwriting::{Content, Guard, write_whole};
use super::saving::usual_save;
use super::{Outcome, Spawn, note, printable_json};
use crate::save::{self, OpenOptions};
use liveling::{Options, Rules, World};
use liveling_engine::{compiled, observed};
use liveling_view::Listing;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// Which world, and where it is saved.
#[derive(clap::Args)]
struct Saved {
    /// A shipped world's name, a folder or a file
    world: PathBuf,
    /// The save [default: the one that `play` keeps for this world]
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
}

#[derive(clap::Args)]
pub struct ExportSnapshot {
    #[command(flatten)]
    saved: Saved,
    /// The file to write
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
}

#[derive(clap::Args)]
pub struct ExportList {
    #[command(flatten)]
    saved: Saved,
    /// The name of one of the world's lists
    list: String,
    /// The file to write: JSON if it ends in .json, and otherwise plain text
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
}

#[derive(clap::Args)]
pub struct Import {
    #[command(flatten)]
    saved: Saved,
    /// A snapshot, from `export snapshot` or from the page; or a save, such as a backup
    file: PathBuf,
}

impl Saved {
    fn find(&self) -> Outcome<(Arc<Rules>, PathBuf)> {
        let rules = liveling::load(&self.world)?;
        let path = match &self.save {
            Some(path) => path.clone(),
            None if compiled(&rules).rules.persistence.saved => {
                usual_save(&rules, Some(&self.world))?
            }
            None => return Err(format!("name the save of `{}` with --save", rules.name()).into()),
        };
        Ok((rules, path))
    }

    /// Writes what `make` makes of the saved world, and leaves the save as it is.
    fn export(
        &self,
        output: &Path,
        content: Content,
        make: impl FnOnce(&World) -> Outcome<Vec<u8>>,
    ) -> Outcome {
        let (rules, path) = self.find()?;
        if self.save.is_none() {
            save::name_strays(&path, &rules, &self.world);
        }
        let mut guard = Guard::reading([&path]);
        guard.add_world(&self.world, &rules);
        guard.claim(output, content)?;
        write_whole(output, &make(&save::latest(&path, &rules)?)?)
    }
}

impl ExportSnapshot {
    pub fn run(self) -> Outcome {
        self.saved.export(&self.output, Content::Snapshot, |world| {
            // Only a snapshot of this same world is an earlier output.
            let earlier = self.output.is_file().then(|| read_snapshot(&self.output).ok()).flatten();
            match earlier
                .filter(|it| !it.is_empty())
                .and_then(|it| liveling_engine::import(world, &it).err())
            {
                Some(why) => Err(format!(
                    "{} exists, and {why}: write to another file, or remove it",
                    self.output.display()
                )
                .into()),
                None => Ok(world.snapshot()),
            }
        })
    }
}

impl ExportList {
    pub fn run(self) -> Outcome {
        let json = self.output.extension().is_some_and(|end| end.eq_ignore_ascii_case("json"));
        self.saved.export(&self.output, Content::List, |world| {
            let listing = Listing::of(observed(world), &self.list)?;
            let commands = |letter: char| letter.is_control() && !"\n\t".contains(letter);
            let text = match json {
                true => printable_json(&listing.json()),
                false => listing.text().replace("\r\n", "\n").replace(commands, "\u{fffd}"),
            };
            Ok(text.into_bytes())
        })
    }
}

impl Import {
    pub fn run(self) -> Outcome {
        let (rules, path) = self.saved.find()?;
        let refusal = |why: &dyn ToString| {
            format!("cannot import {}: {}", self.file.display(), why.to_string())
        };
        let bytes = match save::is_database(&self.file) {
            true => save::snapshot_in(&self.file, &rules),
            false => read_snapshot(&self.file),
        };
        let bytes = bytes.map_err(|why| refusal(&why))?;
        // A file that is refused must not leave a new save behind.
        let trial =
            liveling_engine::import(&World::spawn(rules.clone(), Options::default())?, &bytes);
        trial.map_err(|why| refusal(&why))?;
        let options = OpenOptions { spawn: &Spawn::default(), adopt: false, backups: false };
        note(&save::open(&path, rules, &options)?.import(&bytes)?);
        Ok(())
    }
}
