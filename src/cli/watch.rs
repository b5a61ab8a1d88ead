//! Notices when a world's files are saved, and loads them again.
//!
//! It looks at their sizes and dates a few times a second. That also sees an editor that saves by
//! renaming, and works on network drives and in containers, where notifications get lost.

use super::note;
use crate::disk::LocalDisk;
use liveling::Rules;
use liveling_engine::{compile, compiled};
use liveling_host::files;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, SystemTime};
use std::{fs, thread};

/// The time from one look to the next. Files are read once two looks in a row agree.
const PAUSE: Duration = Duration::from_millis(80);
/// A world with a mistake is read again after this many looks, since it may lack a new file.
const RETRY: u32 = 12;

type Stamps = Vec<(PathBuf, Option<(u64, SystemTime)>)>;

/// The files of a world on disk.
pub struct Watch {
    /// As the user named it.
    world: PathBuf,
    rules: Arc<Rules>,
    seen: Stamps,
}

impl Watch {
    /// Nothing for a shipped world, which cannot change.
    pub fn new(world: &Path, rules: Arc<Rules>) -> Option<Self> {
        let mut watch = Self { world: world.into(), rules, seen: Vec::new() };
        watch.seen = watch.look();
        (!watch.seen.is_empty()).then_some(watch)
    }

    /// Gives `tell` the new rules, or else the mistakes, after each save. It never returns.
    pub fn run(mut self, tell: impl Fn(Result<Arc<Rules>, String>)) {
        let (mut last, mut broken, mut looks) = (self.seen.clone(), None, 0_u32);
        loop {
            thread::sleep(PAUSE);
            let now = self.look();
            looks = looks.wrapping_add(1);
            let is_due = now != self.seen || (broken.is_some() && looks.is_multiple_of(RETRY));
            if std::mem::replace(&mut last, now.clone()) != now || !is_due {
                continue;
            }
            self.seen = now;
            match self.load() {
                Ok(rules)
                    if broken.is_none() && files::digest(&rules) == files::digest(&self.rules) => {}
                Ok(rules) => {
                    (self.rules, broken) = (rules.clone(), None);
                    tell(Ok(rules));
                }
                Err(why) if broken.as_ref() == Some(&why) => {}
                Err(why) => {
                    note(&format!("{why}\nThe last good version runs on."));
                    broken = Some(why.clone());
                    tell(Err(why));
                }
            }
        }
    }

    fn load(&self) -> Result<Arc<Rules>, String> {
        let source = files::own_texts(&LocalDisk, &self.world)?.with_assets();
        compile(&source, liveling_looks::RECIPES).map_err(|why| why.to_string())
    }

    fn look(&self) -> Stamps {
        let paths = files::paths(&LocalDisk, &self.world, &compiled(&self.rules).source);
        let stamp = |path: PathBuf| {
            let file = fs::metadata(&path).ok();
            (path, file.and_then(|file| Some((file.len(), file.modified().ok()?))))
        };
        paths.into_iter().map(stamp).collect()
    }
}
