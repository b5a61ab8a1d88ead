//! Speech: which line a being says, who hears it, and who answers.
//!
//! The most specific line that fits is said, as in Elan Ruskin's rule databases (GDC 2012).

use super::{Memory, memory};
use crate::eval::Scope;
use crate::mind::{Condition, GOSSIP, reaction};
use crate::motion::Aim;
use crate::space::{nearby, occlusion};
use crate::story::template::Notes;
use crate::story::{TemplateId, event_log};
use crate::world::{State, Trimmed, World, WorldMut};
use liveling_formula::{
    Detail, Expr, Id, KindSet, Occupant, Row, STEPS_PER_SECOND, Symbol, Tick, Value,
};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;
use std::collections::BTreeMap;
use std::ops::Range;

/// A line's locals are its listener, whom it is about, and then these details of its memory.
pub const DETAILS: [Detail; 7] = [
    Detail::Other,
    Detail::Source,
    Detail::Firsthand,
    Detail::Place,
    Detail::Date,
    Detail::Times,
    Detail::Settled,
];
type Locals = [Value; 2 + DETAILS.len()];
/// How many answers may each follow the last.
const MOST_ANSWERS: u8 = 8;
/// Seconds between a line and its answer.
const BREATH: f64 = 0.3;

/// A world's `[lines]`.
#[derive(Default)]
pub struct Speech {
    pub topics: Vec<Topic>,
    pub lines: Vec<Line>,
    /// The kinds that can take in news.
    pub hearers: KindSet,
}

pub struct Topic {
    /// Also the name of its lines' event.
    pub symbol: Symbol,
    pub lines: Range<u16>,
}

pub struct Line {
    /// As in `greet.morning`.
    pub id: String,
    /// As it is written, and each of its blanks as that is.
    pub text: String,
    pub blanks: Vec<String>,
    pub template: TemplateId,
    pub who: KindSet,
    pub conditions: Vec<Condition>,
    /// The kind of memory that it speaks of.
    pub recalls: Option<u16>,
    /// Whether that must be news to the listener. All who hear it then take it on.
    pub news: bool,
    /// The topic that the listener answers with.
    pub answer: Option<u16>,
    /// In seconds: how long it takes to say, and until the same speaker may say it again.
    pub lasts: f64,
    pub again: f64,
    /// How far it carries.
    pub earshot: f32,
}

impl Line {
    fn specificity(&self) -> usize {
        self.conditions.len() + usize::from(self.recalls.is_some()) + usize::from(self.news)
    }
}

/// A `say` step.
pub struct Say {
    pub topic: u16,
    pub to: Expr,
    pub about: Expr,
    /// Whether it fails if no line fits.
    pub must: bool,
}

/// Something to find a line for.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Prompt {
    pub speaker: Id,
    pub topic: u16,
    pub listener: Value,
    pub about: Value,
    pub other: Value,
    /// How many lines have led to it.
    pub depth: u8,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Utterance {
    pub line: u16,
    pub listener: Option<Id>,
    pub notes: Box<[Value]>,
    pub began: Tick,
    pub ends: Tick,
    /// How many lines fitted, and how many more would have but for having been said lately.
    pub fitting: u16,
    pub resting: u16,
}

/// Who says what.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Talk {
    /// Each speaker's last line.
    pub latest: BTreeMap<Id, Utterance>,
    /// The answers that are due, each with its moment.
    pub answers: Vec<(Tick, Prompt)>,
    /// For each speaker, the lines that it may not say yet, each with the moment from which it may.
    pub resting: BTreeMap<Id, Vec<(u16, Tick)>>,
}

/// What tells whether one is speaking.
#[derive(Clone, Copy, Default)]
pub(crate) struct Voice {
    /// When its latest line ends.
    until: Tick,
    /// How many lines it has yet to answer.
    answers_due: u32,
}

pub(crate) fn is_speaking(world: &World, row: Row) -> bool {
    falls_silent(world, row) > world.now()
}

/// The first moment at which it may have no more to say.
pub(crate) fn falls_silent(world: &World, row: Row) -> Tick {
    let Voice { until, answers_due } = world.voices[row];
    if answers_due > 0 { until.max(world.now().next()) } else { until }
}

pub(crate) fn voices(state: &State) -> Trimmed<Voice> {
    let mut voices = Trimmed::<Voice>::default();
    state.talk.latest.iter().for_each(|(id, said)| voices[id.row()].until = said.ends);
    state.talk.answers.iter().for_each(|it| voices[it.1.speaker.row()].answers_due += 1);
    voices
}

/// For one who has left.
pub(crate) fn forget(world: &mut World, id: Id) {
    let talk = &mut world.state.talk;
    talk.latest.remove(&id);
    talk.resting.remove(&id);
    if world.voices[id.row()].answers_due > 0 {
        talk.answers.retain(|it| it.1.speaker != id);
    }
    world.voices.clear(id.row());
}

/// Lets so many seconds pass at once, which ends every sentence.
pub(crate) fn age(world: &mut World, seconds: f64) {
    let (talk, steps) = (&mut world.state.talk, (seconds * f64::from(STEPS_PER_SECOND)) as u64);
    talk.latest.clear();
    talk.answers.clear();
    world.voices.resize(0);
    talk.resting.values_mut().flatten().for_each(|(_, from)| from.0 = from.0.saturating_sub(steps));
}

/// A line that fits, with all that saying it takes.
struct Fit {
    line: u16,
    locals: Locals,
    notes: Notes,
    memory: Option<Memory>,
}

fn fit(world: &World, prompt: Prompt, index: u16) -> Option<Fit> {
    let (line, row) = (&world.rules.speech.lines[usize::from(index)], prompt.speaker.row());
    let attempt = |memory: Option<&Memory>| {
        let mut locals: Locals = [Value::NONE; _];
        locals[..3].copy_from_slice(&[prompt.listener, prompt.about, prompt.other]);
        if let Some(memory) = memory {
            locals[1] = memory.about.into();
            locals[2..].copy_from_slice(&DETAILS.map(|detail| memory.detail(detail)));
        }
        let scope = Scope { locals: &locals, ..world.scope(row) };
        line.conditions.iter().all(|it| scope.holds(&it.formula)).then_some(())?;
        let template = &world.rules.templates[line.template.0 as usize];
        let notes = template.note(&scope);
        template.is_complete(world, &notes).then(|| Fit {
            line: index,
            locals,
            notes,
            memory: memory.copied(),
        })
    };
    world.is(row, line.who).then_some(())?;
    let Some(kind) = line.recalls else { return attempt(None) };
    let listener = prompt.listener.id().and_then(|id| world.row(id));
    let is_fit = |it: &&Memory| {
        let is_news =
            || listener.map_or(!it.settled, |to| memory::as_heard(world, [row, to], it).is_some());
        it.kind == kind
            && prompt.about.id().is_none_or(|about| it.about == about)
            && memory::strength(world, it) > 0.0
            && (!line.news || is_news())
    };
    let mut held: SmallVec<[_; 8]> = world.memories(row).iter().filter(is_fit).collect();
    held.sort_by(|one, other| {
        memory::strength(world, other).total_cmp(&memory::strength(world, one))
    });
    held.into_iter().find_map(|memory| attempt(Some(memory)))
}

/// The line to say, then how many fitted and how many were resting.
fn choose(world: &World, prompt: Prompt) -> Option<(Fit, u16, u16)> {
    let speech = &world.rules.speech;
    let lately = world.state.talk.resting.get(&prompt.speaker).map_or(&[][..], Vec::as_slice);
    let is_resting =
        |fit: &Fit| lately.iter().any(|&(line, from)| line == fit.line && from > world.now());
    let fits = speech.topics[usize::from(prompt.topic)]
        .lines
        .clone()
        .filter_map(|line| fit(world, prompt, line));
    let (resting, fitting): (Vec<_>, Vec<_>) = fits.partition(is_resting);
    let (count, dice) =
        (fitting.len() as u16, world.scope(prompt.speaker.row()).dice(prompt.listener.0));
    let rank = |fit: &Fit| {
        (speech.lines[usize::from(fit.line)].specificity(), dice.with(fit.line.into()).bits())
    };
    Some((fitting.into_iter().max_by_key(rank)?, count, resting.len() as u16))
}

/// Says the best line, if any fits.
pub(crate) fn speak(world: &mut WorldMut, prompt: Prompt) -> bool {
    let Some((fit, fitting, resting)) = choose(world, prompt) else { return false };
    let (rules, now, me) = (world.rules, world.now(), prompt.speaker);
    let line = &rules.speech.lines[usize::from(fit.line)];
    let listener = prompt.listener.id().filter(|&id| id != me && world.row(id).is_some());
    let (ends, talk) = (now.after(line.lasts), &mut world.state.talk);
    let lately = talk.resting.entry(me).or_default();
    lately.retain(|&(_, from)| from > now);
    lately.push((fit.line, now.after(line.again)));
    let utterance = Utterance {
        line: fit.line,
        listener,
        notes: fit.notes[..].into(),
        began: now,
        ends,
        fitting,
        resting,
    };
    talk.latest.insert(me, utterance);
    world.voices[me.row()].until = ends;

    let about = fit.locals[1].id().filter(|_| listener.is_some());
    let who: SmallVec<[Id; 3]> = [Some(me), listener, about].into_iter().flatten().collect();
    let topic = rules.speech.topics[usize::from(prompt.topic)].symbol;
    event_log::record_line(world, topic, &who, fit.line, &fit.locals);
    reaction::notify(world, topic, &who, now);
    turn_heads(world, me, listener);
    if let Some(memory) = fit.memory.filter(|_| line.news) {
        spread(world, me.row(), line, &memory);
    }
    let answerer =
        listener.filter(|id| prompt.depth < MOST_ANSWERS && hears(world, id.row(), me.row(), line));
    if let Some((speaker, topic)) = answerer.zip(line.answer) {
        let (about, other, depth) = (fit.locals[1], fit.locals[2], prompt.depth + 1);
        let answer = Prompt { speaker, topic, listener: me.into(), about, other, depth };
        world.voices[speaker.row()].answers_due += 1;
        world.state.talk.answers.push((ends.after(BREATH), answer));
    }
    true
}

fn hears(world: &World, row: Row, speaker: Row, line: &Line) -> bool {
    let position = &world.state.motion.position;
    position[row].distance(position[speaker]) <= line.earshot
        && !occlusion::is_muffled(world, row, speaker)
}

/// The speaker looks at the listener, who looks back, as do the others in the speaker's scene.
fn turn_heads(world: &mut World, speaker: Id, listener: Option<Id>) {
    let company = world.scene_of(speaker.row()).into_iter().flat_map(|scene| scene.ids());
    let audience: SmallVec<[Id; 8]> = company.chain(listener).filter(|&id| id != speaker).collect();
    let intents = &mut world.state.motion.intent;
    audience.into_iter().for_each(|id| intents[id.row()].gaze = Some(Aim::Being(speaker)));
    let own = &mut intents[speaker.row()].gaze;
    *own = listener.map(Aim::Being).or(*own);
}

/// All who hear a line take on its memory, if it is news to them.
fn spread(world: &mut WorldMut, speaker: Row, line: &Line, memory: &Memory) {
    let mut near = SmallVec::<[Row; 16]>::new();
    nearby::around(world, speaker, world.rules.speech.hearers, Some(line.earshot), |row, _| {
        near.push(row)
    });
    near.sort_unstable();
    for row in near {
        if hears(world, row, speaker, line)
            && let Some(heard) = memory::as_heard(world, [speaker, row], memory)
            && memory::keep(world, row, heard)
        {
            reaction::notify(
                world,
                GOSSIP,
                &[world.id(speaker), world.id(row), heard.about],
                world.now(),
            );
        }
    }
}

/// Gives the answers that are due. One who is in the middle of another line finishes it first.
pub(crate) fn answer(world: &mut WorldMut) {
    let (now, count, mut kept) = (world.now(), world.state.talk.answers.len(), 0);
    for index in 0..count {
        let (at, prompt) = world.state.talk.answers[index];
        if at > now || world.voices[prompt.speaker.row()].until > now {
            world.state.talk.answers[kept] = (at, prompt);
            kept += 1;
            continue;
        }
        world.voices[prompt.speaker.row()].answers_due -= 1;
        speak(world, prompt);
    }
    world.state.talk.answers.drain(kept..count);
}

/// Why a being's last line was that one.
pub(crate) fn reason(world: &World, id: Id) -> Option<String> {
    let said = world.state.talk.latest.get(&id)?;
    let line = &world.rules.speech.lines[usize::from(said.line)];
    let words = world.rules.templates[line.template.0 as usize].words(world, &said.notes)?;
    let recalled = line.recalls.map(|kind| {
        let news = if line.news { ", which was news" } else { "" };
        format!(
            "it recalled `{}`{news}",
            world.text(world.rules.memories[usize::from(kind)].symbol)
        )
    });
    let held =
        line.conditions.iter().filter_map(|it| Some(format!("`{}` held", it.text.as_ref()?)));
    let grounds: Vec<_> = recalled.into_iter().chain(held).collect();
    let grounds =
        if grounds.is_empty() { "it has no conditions".into() } else { grounds.join(", and ") };
    let rivals = match said.fitting {
        1 => "No other line fitted".into(),
        count => format!("Of {count} lines that fitted, none was more specific"),
    };
    let resting = match said.resting {
        0 => String::new(),
        count => format!(", apart from {count} that it had said lately"),
    };
    let time = said.began.since(Tick(0));
    Some(format!("At {time:.0} s it said “{words}” (`{}`): {grounds}. {rivals}{resting}.", line.id))
}
