//! A world as bytes and back, and its hash.
//!
//! A snapshot holds its world twice. The *record* has it by name, running steps included, and every later release
//! reads it. The *image* is the [`State`] as this engine lays it out, bit for bit,
//! and is used only by rules with the same fingerprint. So `State` is free to change, and the
//! record is not. `docs/saves.md` has the layout.

pub(crate) mod cell;
mod cleanup;
mod fingerprint;
pub mod import;
mod individuals;
mod invariants;
mod migration;
mod packing;
mod progress;
mod record;
mod relations;
pub mod revision;
mod running;
mod undo;
mod version_1;

pub(crate) use undo::Taken;

use super::RefusalKind::{Damaged, Incompatible};
use super::{Refusal, Rules, State, World};
use crate::Simulation;
use crate::mind::{activity, background, resuming};
use crate::motion::Locomotion;
use crate::space::nearby;
use crate::world::{WorldMut, population};
use packing::decode;
use record::Record;
use std::sync::Arc;
use xxhash_rust::xxh3::{Xxh3, xxh3_64};

const MARK: &[u8; 8] = b"liveling";
/// Rises when a record holds something that an earlier release would misread or drop.
const VERSION: u64 = 2;
/// Past every step, serial number and date that a world reaches, and far from overflowing.
const LARGEST_COUNT: u64 = 1 << 48;

impl Simulation {
    /// A hash of the whole state.
    pub fn hash(&self) -> u64 {
        let mut hasher = std::io::BufWriter::new(Xxh3::new());
        packing::write(&mut hasher, &(&self.state, &self.locomotion));
        let (mut hasher, rest) = hasher.into_parts();
        hasher.update(&rest.unwrap_or_default());
        hasher.digest()
    }

    /// The whole state, for [`Self::restore`] in this release or any later one.
    pub fn snapshot(&self) -> Vec<u8> {
        encode(self, &self.locomotion)
    }

    /// The world that a snapshot was taken of, migrated if the rules differ.
    pub fn restore(rules: Arc<Rules>, snapshot: &[u8]) -> Result<Self, Refusal> {
        let ([version, fingerprint], record, image) = split(snapshot)?;
        let is_own = version == VERSION && fingerprint == fingerprint::of(&rules);
        let own = is_own.then(|| decode::<(State, Locomotion)>(image)).flatten();
        let is_sound = |(state, locomotion): &(State, Locomotion)| {
            invariants::holds(state, &rules) && invariants::fits(locomotion, state)
        };
        let mut simulation = match own.filter(is_sound) {
            Some(parts) => Self::of_parts(parts, rules),
            None => {
                let record = decode(record).ok_or_else(damaged)?;
                let (record, lost) = match version {
                    1 => version_1::upgrade(record, fingerprint, image, &rules),
                    _ => (record, None),
                };
                let (mut migrated, _) = migration::migrate(&record, rules, None)?;
                migrated.losses.get_or_insert_default().extend(lost);
                migrated
            }
        };
        nearby::rebuild(&mut simulation.write());
        Ok(simulation)
    }

    /// A copy to try things on. It has no grid yet.
    fn duplicate(&self) -> Self {
        Self::of_parts((self.state.clone(), self.locomotion.clone()), Arc::clone(&self.rules))
    }

    fn of_parts((state, locomotion): (State, Locomotion), rules: Arc<Rules>) -> Self {
        let mut simulation = Self::of_state(state, rules);
        simulation.locomotion = locomotion;
        simulation
    }
}

impl Clone for Simulation {
    fn clone(&self) -> Self {
        let mut copy = self.duplicate();
        (copy.losses, copy.taken) = (self.losses.clone(), self.taken.clone());
        let world = &mut copy.write();
        // The rules' cache may hold another world's mesh, and this one need not be baked again.
        (world.navmesh, world.welcome) = (self.navmesh.clone(), self.welcome.clone());
        nearby::rebuild(world);
        copy
    }
}

/// The bytes of a snapshot.
pub(super) fn encode(world: &World, locomotion: &Locomotion) -> Vec<u8> {
    let mut image = Vec::new();
    packing::write(&mut image, &(&world.state, locomotion));
    let parts = (world.state.clone(), locomotion.clone());
    let record = Record::take(Simulation::of_parts(parts, Arc::clone(&world.rules)));
    let record = packing::named(&record);

    let head = [VERSION, fingerprint::of(&world.rules), record.len() as u64];
    let mut bytes = [MARK, head.map(u64::to_le_bytes).as_flattened(), &record, &image].concat();
    bytes.extend(xxh3_64(&bytes).to_le_bytes());
    bytes
}

/// Lets inputs take effect, then ends every activity and scene with its clean-up.
pub(crate) fn end_all_tasks(world: &mut WorldMut) {
    nearby::rebuild(world);
    background::react(world);
    for id in world.occupied().map(|row| world.id(row)).collect::<Vec<_>>() {
        if let Some(row) = world.row(id) {
            activity::interrupt(world, row);
            resuming::abandon(world, row);
            activity::apply_requests(world);
        }
    }
    background::react(world);
    population::recycle_rows(world);
}

fn damaged() -> Refusal {
    Refusal::new(Damaged, "the snapshot is damaged or cut short")
}

/// A snapshot's version and fingerprint, its record and its image.
type Parts<'a> = ([u64; 2], &'a [u8], &'a [u8]);

fn split(snapshot: &[u8]) -> Result<Parts<'_>, Refusal> {
    let rest = snapshot.strip_prefix(MARK);
    let mut rest = rest.ok_or_else(|| Refusal::new(Damaged, "this is not a snapshot"))?;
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
        return Err(Refusal::new(Incompatible, "the snapshot is from a newer version of liveling"));
    }
    let parts = length.try_into().ok().and_then(|length| rest.split_at_checked(length));
    parts.map(|(record, image)| ([version, fingerprint], record, image)).ok_or_else(damaged)
}
