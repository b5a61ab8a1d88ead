//! The engine as WebAssembly. `hash.mjs` drives it, to hold that it runs as the native build does.

use liveling_core::internal::*;
use liveling_core::{Options, Rules, Source, World};

/// The hash of the shipped world with this index after so many steps. It traps if there is none.
#[expect(unsafe_code, reason = "nothing else in the module has this name")]
#[unsafe(no_mangle)]
pub extern "C" fn liveling_hash(world: u32, seed: u32, steps: u32) -> u64 {
    let name = liveling_worlds::names().nth(world as usize).expect("a shipped world's index");
    let source = Source::shipped(name, liveling_worlds::FILES).expect("it is listed");
    let rules = Rules::load(&source, liveling_looks::RECIPES).expect("shipped worlds are sound");
    let options = Options::default().with_seed(seed.into());
    let mut world = World::spawn(rules, options).expect("shipped worlds spawn");
    (0..steps).for_each(|_| world.step());
    world.hash()
}
