//! A world as bytes and back, and its hash.
//!
//! A snapshot holds its world twice. The *record* has it by name, running steps included, and every later release
//! reads it. The *image* is the [`State`] as this engine lays it out, bit for bit,
//! and is used only by rules with the same fingerprint. So `State` is free to change, and the
//! record is not. `docs/saves.md` has the layout.

mod cell;
mod ending;
mod fingerprint;
mod migration;
mod progress;
mod recollection;
mod record;
mod revision;
mod running;
mod soundness;
mod succession;
mod undo;
mod unpack;
mod version_1;

pub(super) use undo::Taken;

use super::{Refusal, Rules, State, World};
use crate::motion::Locomotion;
use record::Record;
use std::sync::Arc;
use xxhash_rust::xxh3::{Xxh3, xxh3_64};

const MARK: &[u8; 8] = b"liveling";
/// Rises when a record holds something that an earlier release would misread or drop.
const VERSION: u64 = 2;
/// Past every step, serial number and date that a world reaches, and far from overflowing.
const LARGEST_COUNT: u64 = 1 << 48;
const PLAIN: &str = "the state is plain data";

impl World {
    /// A hash of the whole state. Two worlds with the same hash have the same future.
    pub fn hash(&self) -> u64 {
        let mut hasher = std::io::BufWriter::new(Xxh3::new());
        let written = rmp_serde::encode::write(&mut hasher, &(&self.state, &self.locomotion));
        written.expect("the state is plain data, and hashing cannot fail");
        let (mut hasher, rest) = hasher.into_parts();
        hasher.update(&rest.unwrap_or_default());
        hasher.digest()
    }

    /// The whole state, for [`World::restore`] in this release or any later one.
    pub fn snapshot(&self) -> Vec<u8> {
        let image = self.image();
        let record = Record::take(self.of_image(&image));
        let record = rmp_serde::to_vec_named(&record).expect(PLAIN);

        let head = [VERSION, fingerprint::of(&self.rules), record.len() as u64];
        let mut bytes = [MARK, head.map(u64::to_le_bytes).as_flattened(), &record, &image].concat();
        bytes.extend(xxh3_64(&bytes).to_le_bytes());
        bytes
    }

    /// The world that a snapshot was taken of.
    ///
    /// With the same files it goes on exactly as the original does. If they were edited, or this
    /// release compiles them differently, it is migrated: see [`World::migration`].
    ///
    /// # Errors
    ///
    /// If the bytes are damaged or from a later release, or a migration would lose what is `kept`.
    pub fn restore(rules: Arc<Rules>, snapshot: &[u8]) -> Result<Self, Refusal> {
        let ([version, fingerprint], record, image) = split(snapshot)?;
        let is_own = version == VERSION && fingerprint == fingerprint::of(&rules);
        let state = is_own.then(|| unpack::plain::<(State, Locomotion)>(image));
        let mut world = match state.flatten().filter(|(state, locomotion)| {
            soundness::holds(state, &rules) && soundness::fits(locomotion, state)
        }) {
            Some((state, locomotion)) => Self { locomotion, ..Self::around_state(state, rules) },
            None => {
                let (mut record, mut unread) = (unpack::named(record).ok_or_else(damaged)?, 0);
                if version == 1 {
                    (record, unread) = version_1::upgrade(record, fingerprint, image, &rules);
                }
                let mut migration = migration::Migration::of(&record, rules, None)?;
                for _ in 0..unread {
                    let why = "of steps, which only the files of this older snapshot could resume";
                    migration.lose(migration::RUNS, why.into());
                }
                migration.finish().0
            }
        };
        world.sense();
        Ok(world)
    }

    /// If [`World::restore`] had to migrate this world, a sentence for each thing that was lost.
    ///
    /// A migration keeps everyone's id, name, place and fields, and what they were doing goes on.
    pub fn migration(&self) -> Option<&[String]> {
        self.losses.as_deref()
    }

    fn image(&self) -> Vec<u8> {
        rmp_serde::to_vec(&(&self.state, &self.locomotion)).expect(PLAIN)
    }

    fn of_image(&self, image: &[u8]) -> Self {
        let (state, locomotion) = unpack::plain(image).expect(PLAIN);
        Self { locomotion, ..Self::around_state(state, self.rules.clone()) }
    }

    /// Lets inputs take effect, then ends every activity and scene with its clean-up.
    pub(super) fn wind_up(&mut self) {
        self.sense();
        self.react();
        for id in self.occupied().map(|row| self.id(row)).collect::<Vec<_>>() {
            if let Some(row) = self.row(id) {
                self.interrupt(row);
                self.settle();
            }
        }
        self.react();
        self.recycle();
    }
}

fn damaged() -> Refusal {
    Refusal("the snapshot is damaged or cut short".into())
}

/// Its version and fingerprint, its record and its image.
fn split(snapshot: &[u8]) -> Result<([u64; 2], &[u8], &[u8]), Refusal> {
    let rest = snapshot.strip_prefix(MARK);
    let mut rest = rest.ok_or_else(|| Refusal("this is not a snapshot".into()))?;
    let mut number = || {
        let (bytes, after) = rest.split_first_chunk().ok_or_else(damaged)?;
        rest = after;
        Ok(u64::from_le_bytes(*bytes))
    };
    let (version, fingerprint, length) = (number()?, number()?, number()?);
    let (rest, checksum) = rest.split_last_chunk().ok_or_else(damaged)?;
    if xxh3_64(&snapshot[..snapshot.len() - 8]).to_le_bytes() != *checksum {
        return Err(damaged());
    }
    if version > VERSION {
        return Err(Refusal("the snapshot is from a newer version of liveling".into()));
    }
    let parts = length.try_into().ok().and_then(|length| rest.split_at_checked(length));
    parts.map(|(record, image)| ([version, fingerprint], record, image)).ok_or_else(damaged)
}
