//! A script of inputs, each with its time: the JSON Lines of `--inputs`, or those of an expectation.

use super::{Outcome, Spawn, steps};
use liveling::{Argument, Input, Options, Progress, Receipt, Refusal, Rules, World};
use liveling_engine::{compiled, simulation};
use liveling_formula::suggestion;
use liveling_host::{Game, Session};
use liveling_sim::world::{feedback, input_checker};
use liveling_view::expect::{Expectation, Inputs, Quoted};
use serde::Deserialize;
use std::borrow::Borrow;
use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

const LARGEST_FILE: u64 = 256 << 20;
const LINE_ENDS: [char; 2] = ['\n', '\r'];
/// The most refused lines that a message lists.
const MOST_LISTED: usize = 20;

#[derive(Deserialize)]
struct TimedInput {
    time: serde_json::Value,
    #[serde(flatten)]
    input: Input,
}

/// One line's step and input.
fn parse(text: &str) -> Result<(u64, Input), String> {
    if !text.trim_start().starts_with('{') {
        return Err(r#"each line is one JSON object, as in {"time": 0, "action": …}"#.into());
    }
    let TimedInput { time, input } = serde_json::from_str(text)
        .map_err(|error| error.to_string().replace(" at line 1 column ", ", at column "))?;
    let seconds = time.as_f64().filter(|&seconds| seconds >= 0.0);
    let seconds = seconds.ok_or(format!("`time` is a number of seconds from 0, not {time}"))?;
    Ok((steps(seconds), input))
}

/// The flags that give a run its inputs.
#[derive(clap::Args, Clone, Default)]
pub struct Scripting {
    /// Send the inputs in this JSON Lines file, each at its time
    #[arg(long, value_name = "FILE")]
    pub inputs: Option<PathBuf>,
    /// Take the seed, dials, date and inputs of one of the world's expectations
    #[arg(long, value_name = "NAME", conflicts_with = "inputs")]
    pub expect: Option<String>,
}

impl Scripting {
    /// The rules for the script, `spawn` with whatever it leaves open filled in by the expectation, and the script.
    pub fn resolve(
        &self,
        rules: Arc<Rules>,
        spawn: &Spawn,
    ) -> Outcome<(Arc<Rules>, Spawn, Script)> {
        let Some(name) = &self.expect else {
            let script = self.inputs.as_deref().map(Script::read).transpose()?.unwrap_or_default();
            return Ok((script.as_the_game(rules)?, spawn.clone(), script));
        };
        let expectation = expectation(&rules, name)?;
        let Options { dials, clock, .. } = expectation.setup.options.clone();
        let spawn = Spawn {
            seed: spawn.seed.or(expectation.seeds.first().copied()),
            scale: spawn.scale,
            set: [dials, spawn.set.clone()].concat(),
            clock: spawn.clock.or(Some(clock)),
        };
        let script = Script::of(&rules, expectation)?;
        Ok((rules, spawn, script))
    }
}

pub fn expectation<'a>(rules: &'a Rules, name: &str) -> Outcome<&'a Expectation> {
    let all = &compiled(rules).presentation.expectations;
    all.iter().find(|it| it.name == name).ok_or_else(|| {
        let hint = suggestion(name, all.iter().map(|it| it.name.as_str()));
        format!("this world has no expectation `{name}`{hint}").into()
    })
}

/// What takes a script's inputs.
pub trait Recipient: Borrow<World> {
    fn take(&mut self, input: &Input) -> Result<Receipt, Refusal>;
}

impl Recipient for World {
    fn take(&mut self, input: &Input) -> Result<Receipt, Refusal> {
        self.send(input)
    }
}

impl Recipient for Session {
    fn take(&mut self, input: &Input) -> Result<Receipt, Refusal> {
        self.send(input)
    }
}

/// An input as it was written.
struct Written {
    /// Its place in the order written, and its file and line.
    place: (usize, String),
    input: Input,
    /// The arguments that are worked out when it is sent.
    formulas: Vec<Quoted>,
}

#[derive(Clone)]
enum Queued {
    /// A line that has been checked, by its number and its first byte. It is read again when it is
    /// wanted, since an input takes ten times the room of its text.
    Line {
        number: u32,
        start: u32,
    },
    Ready(Arc<Written>),
}

/// Inputs that are still to be sent, in order of time.
#[derive(Clone, Default)]
pub struct Script {
    /// The name and the text of the file that they are lines of.
    file: Arc<(String, String)>,
    waiting: VecDeque<(u64, Queued)>,
    /// The steps that they `host.finish`.
    finished: BTreeSet<String>,
    /// For each action whose `when` did not hold: where that first was, and how often.
    unmet: BTreeMap<String, (String, usize)>,
}

impl Script {
    /// Those of one step stay in the order that they are given in.
    fn new(written: impl IntoIterator<Item = (u64, Arc<Written>)>) -> Self {
        let mut script = Self::default();
        for (step, written) in written {
            script.add(step, &written.input, Queued::Ready(Arc::clone(&written)));
        }
        script.sorted()
    }

    fn add(&mut self, step: u64, input: &Input, entry: Queued) {
        if let ("host.finish", Some(Argument::Text(name))) =
            (&*input.action, input.arguments.get("step"))
        {
            self.finished.insert(name.clone());
        }
        self.waiting.push_back((step, entry));
    }

    fn sorted(mut self) -> Self {
        self.waiting.make_contiguous().sort_by_key(|next| next.0);
        self
    }

    fn written(&self, entry: &Queued) -> Arc<Written> {
        let ((number, start), (file, text)) = match entry {
            Queued::Ready(written) => return Arc::clone(written),
            Queued::Line { number, start } => ((*number, *start), &*self.file),
        };
        let line = text[start as usize..].split(LINE_ENDS).next().unwrap_or_default();
        let (_, input) = parse(line).expect("it was checked when the file was read");
        let place = (number as usize, format!("{file}:{number}"));
        Arc::new(Written { place, input, formulas: Vec::new() })
    }

    fn read(path: &Path) -> Outcome<Self> {
        let (shown, mut bytes) = (path.display(), Vec::new());
        let read = std::fs::File::open(path)
            .and_then(|file| file.take(LARGEST_FILE + 1).read_to_end(&mut bytes));
        if read.map_err(|error| format!("cannot read {shown}: {error}"))? as u64 > LARGEST_FILE {
            return Err(format!("{shown}: a file of inputs may be at most 256 MB").into());
        }
        Self::of_bytes(&shown.to_string(), bytes)
    }

    fn of_bytes(file: &str, bytes: Vec<u8>) -> Outcome<Self> {
        let text = liveling_assets::decode(&bytes).map_err(|why| format!("{file}:{why}"))?;
        drop(bytes);
        let (mut script, mut start, mut number) = (Self::default(), 0, 1);
        for line in text.split_inclusive(LINE_ENDS) {
            if !line.trim().is_empty() {
                let (step, input) = parse(line.trim_end_matches(LINE_ENDS))
                    .map_err(|why| format!("{file}:{number}: {why}"))?;
                script.add(step, &input, Queued::Line { number, start: start as u32 });
            }
            start += line.len();
            number += u32::from(!(line.ends_with('\r') && text[start..].starts_with('\n')));
        }
        script.file = Arc::new((file.into(), text));
        Ok(script.sorted())
    }

    /// An expectation's scripted player.
    pub fn of(rules: &Rules, expectation: &Expectation) -> Outcome<Self> {
        let listed = match &expectation.setup.inputs {
            Inputs::Listed(listed) => listed,
            Inputs::File(name) => {
                let file = compiled(rules).source.assets().find(|file| file.0 == name);
                return Self::of_bytes(name, file.map_or(Vec::new(), |file| file.1.to_vec()));
            }
        };
        let sendings = listed.iter().enumerate().flat_map(|(order, it)| {
            let (input, formulas) = (it.input.clone(), it.formulas.clone());
            let written = Arc::new(Written { place: (order, it.place.clone()), input, formulas });
            (0..it.times).map(move |time| (it.first + time * it.every, Arc::clone(&written)))
        });
        Ok(Self::new(sendings))
    }

    /// The inputs that the save at `path` recorded.
    #[cfg(feature = "save")]
    pub fn recorded(path: &Path, inputs: Vec<crate::save::Sent>) -> Self {
        Self::new(inputs.into_iter().map(|crate::save::Sent { step, serial, input, .. }| {
            let place = (serial as usize, format!("{}:{serial}", path.display()));
            (step, Arc::new(Written { place, input, formulas: Vec::new() }))
        }))
    }

    /// These rules, in which each step that the inputs `host.finish` waits for that, in place of its stand-in.
    fn as_the_game(&self, rules: Arc<Rules>) -> Outcome<Arc<Rules>> {
        let is_finished = |name: &&str| self.finished.contains(*name);
        let (own, mut game) = (compiled(&rules), Game::default());
        for name in own
            .rules
            .extensions
            .steps
            .iter()
            .map(|it| it.signature.name.as_str())
            .filter(is_finished)
        {
            game.extensions.add_step(name, None, Arc::new(|_| Progress::Waiting))?;
        }
        Ok(if game.extensions.steps.is_empty() {
            rules
        } else {
            game.compile(own.source.clone().into())?
        })
    }

    /// Drops those from before this step, and gives their number.
    pub fn skip_to(&mut self, step: u64) -> usize {
        let count = self.waiting.partition_point(|next| next.0 < step);
        self.waiting.drain(..count).count()
    }

    /// Refuses those that no moment of the world would accept.
    pub fn check(&self, rules: &Arc<Rules>) -> Outcome {
        let mut check = input_checker(Arc::clone(&compiled(rules).rules));
        let fixed = self
            .waiting
            .iter()
            .map(|next| self.written(&next.1))
            .filter(|it| it.formulas.is_empty());
        verdict(fixed.filter_map(|it| Some((it.place.clone(), check(&it.input).err()?))).collect())
    }

    /// Sends all those whose time has come, even if some are refused.
    pub fn feed(&mut self, recipient: &mut impl Recipient) -> Outcome {
        let (now, mut refused) = (Borrow::<World>::borrow(recipient).steps(), BTreeMap::new());
        while let Some((_, entry)) = self.waiting.pop_front_if(|next| next.0 <= now) {
            let written = self.written(&entry);
            let world = simulation(Borrow::<World>::borrow(recipient));
            let input = written.formulas.iter().fold(written.input.clone(), |input, argument| {
                let value = world.patch_scope(0).eval(&argument.formula);
                input.with(&argument.text, world.argument_of(value, &argument.of))
            });
            if feedback::unmet(world, &input).is_some() {
                let unmet = self.unmet.entry(input.action.clone());
                unmet.or_insert_with(|| (written.place.1.clone(), 0)).1 += 1;
            }
            refused.extend(recipient.take(&input).err().map(|why| (written.place.clone(), why)));
        }
        verdict(refused)
    }

    /// A sentence for each action that has come to nothing.
    pub fn unmet(&self) -> impl Iterator<Item = String> {
        self.unmet.iter().map(|(action, (place, count))| {
            let more = if *count > 1 {
                format!(", here and {} more times", count - 1)
            } else {
                String::new()
            };
            format!("{place}: `{action}` was sent while its `when` did not hold{more}")
        })
    }
}

fn verdict(refused: BTreeMap<(usize, String), Refusal>) -> Outcome {
    if refused.is_empty() {
        return Ok(());
    }
    let listed = refused.iter().take(MOST_LISTED);
    let mut lines: Vec<_> = listed.map(|((_, place), why)| format!("{place}: {why}")).collect();
    if refused.len() > MOST_LISTED {
        lines.push(format!("and {} more", refused.len() - MOST_LISTED));
    }
    Err(lines.join("\n").into())
}
