//! What a world could not carry out because it met a limit. It is kept for the host to show.

use super::World;
use crate::mind::ProgramId;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Overrun {
    /// The runs of this program multiplied by setting one another off.
    Runaway(u32),
    /// There was no room for more runs of this program.
    TooManyRuns(u32),
    /// There was no room for another of this kind.
    Full(u8),
}

pub(crate) fn note(world: &mut World, overrun: Overrun, count: usize) {
    let (_, total) = world.overruns.entry(overrun).or_insert((world.state.now, 0));
    *total += count as u64;
}

/// Each warning, after the name of the rule or the kind that it is about.
pub fn overruns(world: &World) -> impl Iterator<Item = (&str, String)> {
    world.overruns.iter().map(|(&overrun, &(first, count))| {
        let since = format!("since {:.0} s", first.since(Default::default()));
        match overrun {
            Overrun::Runaway(program) => {
                let (name, what) = author_of(world, ProgramId(program));
                let why = "they set one another off without end";
                (name, format!("{count} runs of {what} were stopped {since}: {why}."))
            }
            Overrun::TooManyRuns(program) => {
                let (name, what) = author_of(world, ProgramId(program));
                let why = "too many steps were running at once";
                (name, format!("{count} runs of {what} were stopped {since}: {why}."))
            }
            Overrun::Full(kind) => {
                let name = &*world.rules.kinds[usize::from(kind)].key;
                let why = format!("the world is full, at {} beings and things", world.most_rows);
                (name, format!("`spawn` made no `{name}` {count} times {since}: {why}."))
            }
        }
    })
}

/// The name of the rule or action whose steps these are, and how a sentence refers to it.
fn author_of(world: &World, program: ProgramId) -> (&str, String) {
    let rule = world.rules.reactions.iter().find(|rule| rule.program == program);
    let action = world.rules.actions.iter().find(|action| action.program == program);
    match (rule, action) {
        (Some(rule), _) => (&rule.name, format!("`on.{}`", rule.name)),
        (_, Some(action)) => (&action.name, format!("`actions.{}`", action.name)),
        _ => ("start", "a `start` step".into()),
    }
}
