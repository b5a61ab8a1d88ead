//! `liveling why`.

use super::inputs::Script;
use super::opening::Opening;
use super::{Outcome, Spawn, duration, print, printable_json, steps};
use liveling::{Being, Explanation, Id, STEPS_PER_SECOND, Story, World};
use liveling_engine::simulation;
use liveling_formula::suggestion;
use liveling_sim::mind::DecisionTrace;
use liveling_sim::mind::explanation_text::{bond_lines, choice_lines, clock, situation_lines};
use serde::Serialize;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Why {
    /// A shipped world's name, a folder or a file
    world: PathBuf,
    /// The being's name, or its id
    name: String,
    /// The moment to explain, such as 90s or 3min [default with --snapshot: its own]
    #[arg(long, value_name = "TIME", value_parser = duration, allow_hyphen_values = true, required_unless_present = "snapshot")]
    at: Option<f64>,
    #[command(flatten)]
    spawn: Spawn,
    #[command(flatten)]
    opening: Opening,
    /// Replay this save's history up to that moment. The file is not changed
    #[cfg(feature = "save")]
    #[arg(long, value_name = "FILE", conflicts_with_all = ["snapshot", "inputs", "expect", "seed", "scale", "set"])]
    save: Option<PathBuf>,
    /// Print the explanation as one JSON object
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Reasons {
    id: Id,
    name: String,
    kind: String,
    now: Explanation,
    /// As it stood when it chose what it is doing. Absent if it did not choose that.
    choice: Option<Explanation>,
    /// The sentence of the event that began what it is doing.
    began: Option<String>,
    biography: Vec<Story>,
}

/// By its name, its `label` or its id.
pub fn find<'a>(world: &'a World, name: &str) -> Option<Being<'a>> {
    let (name, id) = (name.trim().to_lowercase(), name.trim().parse().map(Id::from_number));
    let called = |being: &Being| being.name().to_lowercase() == name;
    let labelled = |being: &Being| simulation(world).called(being.id()).to_lowercase() == name;
    world
        .beings()
        .find(called)
        .or_else(|| world.beings().find(labelled))
        .or_else(|| world.get(id.ok()?))
}

impl Why {
    /// The world at its earliest, and the inputs still to come.
    fn start(&self) -> Outcome<(World, Script)> {
        let rules = liveling::load(&self.world)?;
        #[cfg(feature = "save")]
        if let Some(path) = &self.save {
            let history = crate::save::History::read(path, Some(rules))?;
            if self.at.is_some_and(|at| at < history.world.time()) {
                let (file, start) = (path.display(), super::clock_time(history.world.steps()));
                return Err(format!("the history in {file} starts at {start}").into());
            }
            return Ok((history.world, Script::recorded(path, history.inputs)));
        }
        let (world, _, script) = self.opening.open(rules, &self.spawn, self.at)?;
        Ok((world, script))
    }
}

pub fn run(why: Why) -> Outcome {
    let (mut world, mut script) = why.start()?;
    let mut trace: Option<DecisionTrace> = None;
    for step in world.steps()..why.at.map_or(0, steps) {
        script.feed(&mut world)?;
        trace.take_if(|trace| world.get(trace.id).is_none());
        // It may be born at any time, but looking costs too much to do at every step.
        if step % u64::from(STEPS_PER_SECOND) == 0 && trace.is_none() {
            trace = find(&world, &why.name).map(|being| DecisionTrace::new(being.id()));
        }
        if let Some(trace) = &mut trace {
            trace.anticipate(simulation(&world));
        }
        world.step();
        if let Some(trace) = &mut trace {
            trace.follow(simulation(&world));
        }
    }
    let (choice, began) = trace.map(|kept| (kept.choice, kept.began)).unwrap_or_default();
    let began = began.map(|began| format!("{} {}", clock(began.time), began.text));

    let Some(being) = find(&world, &why.name) else {
        let names: Vec<_> = world.beings().map(Being::name).collect();
        let hint = Some(suggestion(&why.name, names.iter().map(String::as_str)))
            .filter(|hint| !hint.is_empty());
        let some =
            || format!(": some who are there are `{}`", names[..names.len().min(8)].join("`, `"));
        let hint = hint.unwrap_or_else(|| if names.is_empty() { String::new() } else { some() });
        return Err(
            format!("at {} nobody is called `{}`{hint}", clock(world.time()), why.name).into()
        );
    };
    let now = world.explain(being.id()).ok_or("that being has left")?;
    let answer = Reasons {
        id: being.id(),
        name: being.name(),
        kind: being.kind().into(),
        now,
        choice,
        began,
        biography: being.biography(),
    };
    print(&if why.json {
        printable_json(&serde_json::to_string(&answer)?)
    } else {
        answer.lines().join("\n")
    })
}

impl Reasons {
    fn lines(&self) -> Vec<String> {
        let Self { id, name, kind, now, choice, began, biography } = self;
        let doing = now.doing.as_deref().unwrap_or("between activities");
        let mut lines = vec![format!(
            "{name} ({kind}, id {id}) at {}: {doing}, {}.",
            clock(now.time),
            now.movement
        )];
        lines.extend(began.iter().map(|began| format!("Since {began}")));
        lines.extend(situation_lines(now));
        let heading = match (choice, &now.chooser) {
            (Some(choice), _) => {
                let bar = choice.to_beat.zip(choice.doing.as_ref());
                let bar = bar.map(|(bar, doing)| format!(", needing {bar:.2} to break off from {doing}"));
                format!("\nWhat it weighed at {}{}:", clock(choice.time), bar.unwrap_or_default())
            }
            (None, Some(_)) if began.is_some() => "\nIt did not choose this: a scene or a rule set it off. Left to itself, it would weigh:".into(),
            (None, Some(_)) => "\nWhat it weighs:".into(),
            (None, None) => "\nIt has no mind, so it chooses nothing.".into(),
        };
        lines.push(heading);
        lines.extend(choice_lines(choice.as_ref().unwrap_or(now)));
        lines.extend(bond_lines(now));
        if !biography.is_empty() {
            lines.push("\nBiography:".into());
        }
        for story in biography {
            lines.push(format!("    {} {}", clock(story.time), story.text));
            lines.extend(
                story
                    .causes
                    .iter()
                    .map(|cause| format!("        · {} {}", clock(cause.time), cause.text)),
            );
        }
        lines
    }
}
