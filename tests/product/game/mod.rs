//! What a game brings to a world and reads from it, and the commands on such a world without the game.

mod frame_loop;
mod level;
mod stand_ins;

use liveling::{Loader, Options, World};

fn spawn(loader: &Loader, text: &str) -> World {
    let rules = loader.load_text("game", text).unwrap_or_else(|why| panic!("{why}"));
    World::spawn(rules, Options::default()).unwrap()
}
