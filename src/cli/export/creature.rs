//! `liveling export creature`.

use super::{Content, Guard, Outcome, glb_path};
use crate::cli::print;
use liveling::{Being, Options, World};
use liveling_engine::compiled;
use liveling_formula::suggestion;
use std::collections::BTreeSet;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Creature {
    /// A kind, such as crab, or one being's name [default: the seed picks one]
    who: Option<String>,
    /// A shipped world's name, a folder or a file
    #[arg(long, default_value = "meadow")]
    world: PathBuf,
    /// Decides its size, colours and features
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// The file to write
    #[arg(short, long, value_name = "FILE.glb", value_parser = glb_path)]
    output: PathBuf,
}

/// The first with a body whose kind or name is `who`, in any letter case.
pub(super) fn find<'w>(world: &'w World, who: &str) -> Result<Being<'w>, String> {
    let embodied =
        || world.all().filter(|being| liveling_engine::design(world, being.id()).is_some());
    let is_called =
        |being: &Being| [being.kind(), &being.name()].iter().any(|it| it.eq_ignore_ascii_case(who));
    embodied().find(is_called).ok_or_else(|| {
        let kinds: BTreeSet<_> = embodied().map(Being::kind).collect();
        format!("{} has no body called `{who}`{}", world.rules().name(), suggestion(who, kinds))
    })
}

pub fn run(Creature { who, world: named, seed, output }: Creature) -> Outcome {
    let world = World::spawn(liveling::load(&named)?, Options::default().with_seed(seed))?;
    let being = match &who {
        Some(who) => Some(find(&world, who)?),
        None => {
            let beings: Vec<_> = world
                .beings()
                .filter(|being| liveling_engine::design(&world, being.id()).is_some())
                .collect();
            seed.checked_rem(beings.len() as u64).map(|place| beings[place as usize])
        }
    };
    let (being, design) = being
        .and_then(|it| Some((it, liveling_engine::design(&world, it.id())?)))
        .ok_or("nobody in this world has a body")?;
    let exported_body = liveling_looks::exported_body(
        &being.name(),
        &design,
        &compiled(world.rules()).rules.clips,
    )?;
    let mut guard = Guard::default();
    guard.add_world(&named, world.rules());
    guard.write(&output, Content::Model, &exported_body.to_glb())?;
    super::note_textures(&exported_body);
    print(&format!(
        "wrote {}: {}, of the kind {}",
        output.display(),
        exported_body.name,
        being.kind()
    ))
}
