//! What a world could not carry out because it met a limit. It is kept for the host to show.

use super::World;
use crate::mind::ProgramId;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Overrun {
    /// The runs of this program multiplied by setting one another off.
    Runaway(u32),
    /// There was no room for more runs of this program.
    TooManyRuns(u32),
    /// There was no room for another of this kind.
    Full(u8),
}

impl World {
    pub(crate) fn note_overrun(&mut self, overrun: Overrun, count: usize) {
        let (_, total) = self.overruns.entry(overrun).or_insert((self.state.now, 0));
        *total += count as u64;
    }

    /// A sentence for each thing that it has had to leave undone since it was spawned or restored:
    /// rules that were stopped as a runaway, and `spawn` steps that found it full. Show them to the
    /// world's author. A sound world has none.
    pub fn warnings(&self) -> impl Iterator<Item = String> {
        self.overruns().map(|(_, text)| text)
    }

    /// Each warning, after the name of the rule or the kind that it is about.
    pub(crate) fn overruns(&self) -> impl Iterator<Item = (&str, String)> {
        self.overruns.iter().map(|(&overrun, &(first, count))| {
            let since = format!("since {:.0} s", first.since(Default::default()));
            match overrun {
                Overrun::Runaway(program) => {
                    let (name, what) = self.author_of(ProgramId(program));
                    let why = "they set one another off without end";
                    (name, format!("{count} runs of {what} were stopped {since}: {why}."))
                }
                Overrun::TooManyRuns(program) => {
                    let (name, what) = self.author_of(ProgramId(program));
                    let why = "too many steps were running at once";
                    (name, format!("{count} runs of {what} were stopped {since}: {why}."))
                }
                Overrun::Full(kind) => {
                    let name = &*self.rules.kinds[usize::from(kind)].key;
                    let why = format!("the world is full, at {} beings and things", self.most_rows);
                    (name, format!("`spawn` made no `{name}` {count} times {since}: {why}."))
                }
            }
        })
    }

    /// The name of the rule or action whose steps these are, and how a sentence refers to it.
    fn author_of(&self, program: ProgramId) -> (&str, String) {
        let rule = self.rules.reactions.iter().find(|rule| rule.program == program);
        let action = self.rules.actions.iter().find(|action| action.program == program);
        match (rule, action) {
            (Some(rule), _) => (&rule.name, format!("`on.{}`", rule.name)),
            (_, Some(action)) => (&action.name, format!("`actions.{}`", action.name)),
            _ => ("start", "a `start` step".into()),
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::internal::RulesExt;
    use crate::{Options, Rules, Source, World};

    #[test]
    fn a_spawn_that_finds_the_world_full_is_warned_of() {
        let text =
            "kinds.hen.count = 2\non.lay = { who = 'hens', every = '1 s', steps.spawn = 'hen' }";
        let source = Source::new("test", vec![("test.toml".into(), text.into())], &[]);
        let mut world =
            World::spawn(Rules::load(&source, &[]).unwrap(), Options::default()).unwrap();
        world.most_rows = 8;
        (0..=60).for_each(|_| world.step());
        assert_eq!((world.being_count(), world.warnings().count()), (8, 0));
        (0..30).for_each(|_| world.step());
        let expected =
            "`spawn` made no `hen` 8 times since 3 s: the world is full, at 8 beings and things.";
        assert_eq!(world.warnings().collect::<Vec<_>>(), [expected]);
    }
}
