//! MessagePack, both ways.
//!
//! In wasm it goes through one reader and one writer for all types, which is slower and much less to download.

use serde::Serialize;
use serde::de::DeserializeOwned;
use std::io::Write;

/// More nesting than any snapshot has, and little enough for any stack.
const DEEPEST: usize = 32;
const PLAIN: &str = "the state is plain data";

#[cfg(target_family = "wasm")]
fn erased(value: &impl Serialize) -> &dyn erased_serde::Serialize {
    value
}

#[cfg(not(target_family = "wasm"))]
use std::convert::identity as erased;

/// With each struct as an array.
pub(super) fn write(out: &mut impl Write, value: &impl Serialize) {
    rmp_serde::encode::write(out, erased(value)).expect(PLAIN);
}

/// With each struct as a map.
pub(super) fn named(value: &impl Serialize) -> Vec<u8> {
    rmp_serde::to_vec_named(erased(value)).expect(PLAIN)
}

/// Nothing if the bytes are not those of a `T`.
pub(super) fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Option<T> {
    let mut reader = rmp_serde::Deserializer::from_read_ref(bytes);
    reader.set_max_depth(DEEPEST);
    #[cfg(target_family = "wasm")]
    return erased_serde::deserialize(&mut <dyn erased_serde::Deserializer>::erase(&mut reader))
        .ok();
    #[cfg(not(target_family = "wasm"))]
    T::deserialize(&mut reader).ok()
}
