//! A world's state as bytes, and its hash.
//!
//! The bytes are a mark, the format's version, the fingerprint of the rules, the state in
//! MessagePack with named fields, and a checksum of all that.

use super::{Refusal, Rules, World};
use std::sync::Arc;
use xxhash_rust::xxh3::{Xxh3, xxh3_64};

const MARK: &[u8; 8] = b"liveling";
const VERSION: u64 = 1;

impl World {
    /// A hash of the whole state. Two worlds with the same hash have the same future.
    pub fn hash(&self) -> u64 {
        let mut hasher = std::io::BufWriter::new(Xxh3::new());
        let written = rmp_serde::encode::write(&mut hasher, &self.state);
        written.expect("the state is plain data, and hashing cannot fail");
        let (mut hasher, rest) = hasher.into_parts();
        hasher.update(&rest.unwrap_or_default());
        hasher.digest()
    }

    /// The whole state, for [`World::restore`].
    pub fn snapshot(&self) -> Vec<u8> {
        let mut bytes =
            [*MARK, VERSION.to_le_bytes(), self.rules.fingerprint.to_le_bytes()].concat();
        let written = rmp_serde::encode::write_named(&mut bytes, &self.state);
        written.expect("the state is plain data, and writing to memory cannot fail");
        bytes.extend(xxh3_64(&bytes).to_le_bytes());
        bytes
    }

    /// The world that a snapshot was taken of. It goes on exactly as the original does.
    pub fn restore(rules: Arc<Rules>, snapshot: &[u8]) -> Result<Self, Refusal> {
        let refuse = |why: &str| Refusal(why.into());
        let damaged = || refuse("the snapshot is damaged or cut short");
        let rest = snapshot.strip_prefix(MARK).ok_or_else(|| refuse("this is not a snapshot"))?;
        let (version, rest) = rest.split_first_chunk().ok_or_else(damaged)?;
        let (fingerprint, rest) = rest.split_first_chunk().ok_or_else(damaged)?;
        let (state, checksum) = rest.split_last_chunk().ok_or_else(damaged)?;
        if xxh3_64(&snapshot[..snapshot.len() - 8]).to_le_bytes() != *checksum {
            return Err(damaged());
        }
        if u64::from_le_bytes(*version) > VERSION {
            return Err(refuse("the snapshot is from a newer version of liveling"));
        }
        if u64::from_le_bytes(*fingerprint) != rules.fingerprint {
            return Err(refuse("the snapshot is of a world with other files"));
        }
        let mut world =
            Self::around_state(rmp_serde::from_slice(state).map_err(|_| damaged())?, rules);
        world.sense();
        Ok(world)
    }
}
