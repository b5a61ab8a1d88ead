//! Ties an image to the rules and the engine that give its numbers their meaning.

use crate::mind::Step;
use crate::motion::Locomotion;
use crate::world::{Rules, State};
use liveling_formula::Dice;
use xxhash_rust::xxh3::xxh3_64;

/// A hash of the world's files, of the indices that they compiled to, and of the state's layout.
pub(super) fn of(rules: &Rules) -> u64 {
    let mut sample = State::new(rules, 0, 1);
    sample.blank_row();
    let layout = super::packing::named(&(sample, Locomotion::new(1)));
    // A model's clips decide how long its steps take.
    let keys = rules
        .clips
        .iter()
        .filter(|clip| clip.own.is_some())
        .flat_map(|it| it.parts.iter().flatten());
    let files =
        keys.map(|key| key.seconds.to_bits().into()).fold(Dice::new(rules.fingerprint), Dice::with);
    with_layout(rules, files.bits(), &layout)
}

/// Snapshots of version 1 are recognised by this too, so it must go on giving them the same sum.
pub(super) fn with_layout(rules: &Rules, files: u64, layout: &[u8]) -> u64 {
    let mut sum = Dice::new(files).with(xxh3_64(layout));

    let names = (rules.texts.iter())
        .chain(rules.kinds.iter().map(|kind| &kind.key))
        .chain(rules.fields.iter().map(|field| &field.name))
        .chain(rules.bonds.fields.iter().map(|field| &field.name))
        .chain(rules.dials.iter().map(|dial| &dial.name))
        .chain(rules.reactions.iter().map(|reaction| &reaction.name));
    sum = names.map(|name| Dice::name(name)).fold(sum, Dice::with);
    let memories = rules.memories.iter().map(|memory| memory.symbol);
    sum = rules.behaviours().chain(memories).map(|symbol| symbol.0.into()).fold(sum, Dice::with);
    for program in &rules.programs {
        sum = shape(sum.with(program.locals as u64).with(program.marks as u64), &program.steps);
    }
    rules.extensions.digest(sum).with(rules.animators.len() as u64).bits()
}

/// Mixes in what a task's marks mean.
fn shape(sum: Dice, step: &Step) -> Dice {
    let (name, mark, parts) = match step {
        Step::Sequence { mark, steps } => ("sequence", *mark, &steps[..]),
        Step::If { mark, branches, .. } => ("if", *mark, &branches[..]),
        Step::Together { mark, race: true, steps } => ("race", *mark, &steps[..]),
        Step::Together { mark, steps, .. } => ("together", *mark, &steps[..]),
        Step::Repeat { mark, body, .. } => ("repeat", *mark, std::slice::from_ref(&**body)),
        Step::Wait { mark, .. } => ("wait", *mark, &[][..]),
        Step::Beat { mark, .. } => ("beat", *mark, &[][..]),
        Step::Go { mark, .. } => ("go", *mark, &[][..]),
        Step::Animate { mark, .. } => ("animate", *mark, &[][..]),
        Step::Play { mark, .. } => ("play", *mark, &[][..]),
        Step::Host { mark, .. } => ("host", *mark, &[][..]),
        Step::Until(_) | Step::Silence { .. } | Step::Meet | Step::InstantStep(_) => {
            ("unmarked", 0, &[][..])
        }
    };
    let own = sum.with(Dice::name(name)).with(mark as u64).with(parts.len() as u64);
    parts.iter().fold(own, shape)
}
