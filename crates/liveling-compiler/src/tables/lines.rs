//! Reads `[lines]`, and the step `say`.

use super::activities::read_conditions;
use super::bonds;
use crate::formulas::context::{Context, POSITIVE};
use crate::formulas::templates;
use crate::language;
use crate::reader::{Reader, Table};
use crate::steps::Script;
use crate::syntax::braces::{self, TextPiece};
use crate::syntax::tree::{Entry, Node};
use liveling_formula::{Dims, Expr, Type};
use liveling_sim::mind::{InstantStep, Step};
use liveling_sim::social::speech::{DETAILS, Line, Say, Topic};

const MOST_LINES: usize = 20_000;
/// In seconds.
const USUAL_REST: f64 = 300.0;
/// In metres, and in pixels.
const USUAL_EARSHOT: [f64; 2] = [6.0, 240.0];
/// A line takes a second, and then one for each so many letters. A blank counts as a short word.
const LETTERS_A_SECOND: f64 = 16.0;
const BLANK: usize = 6;

/// A topic, with what those who call for it have been seen to give.
#[derive(Clone, Copy)]
pub(crate) struct TopicDef<'t> {
    entry: &'t Entry,
    has_listener: bool,
    has_subject: bool,
    /// Whether it answers a line that recalls something.
    has_other: bool,
}

/// A line, or what is set for all of its topic.
#[derive(Clone, Copy)]
struct Wording<'t> {
    topic: &'t Entry,
    line: &'t Entry,
}

impl<'t> Wording<'t> {
    fn all(topic: &'t Entry) -> impl Iterator<Item = Self> {
        let is_a_line =
            |it: &&Entry| !it.node.is_off() && language::shape("wording", &it.key).is_none();
        topic.node.entries().iter().filter(is_a_line).map(move |line| Self { topic, line })
    }

    fn get(self, key: &str) -> Option<&'t Node> {
        self.line.node.get(key).or(self.topic.node.get(key)).filter(|node| !node.is_off())
    }
}

pub(crate) fn declare<'t>(reader: &mut Reader<'t>, topics: Option<&'t Node>) {
    let undemanded =
        |entry| TopicDef { entry, has_listener: false, has_subject: false, has_other: false };
    reader.topics = reader.named(topics).into_iter().map(undemanded).collect();
}

fn topic_named(reader: &mut Reader, node: &Node) -> Option<usize> {
    let entries: Vec<_> = reader.topics.iter().map(|topic| topic.entry).collect();
    reader.entry_named(node, "topic of `[lines]`", &entries)
}

/// Once every step has been read.
pub(crate) fn read(reader: &mut Reader) {
    note_answers(reader);
    for topic in reader.topics.clone() {
        let (entry, first) = (topic.entry, reader.rules.speech.lines.len());
        let mut others = reader.activities.iter().chain(&reader.scenes).chain(&reader.actions);
        if others.any(|other| other.key == entry.key) {
            reader.fail(
                entry.place,
                format!(
                    "a topic's name is that of its event, and `{}` is an event already",
                    entry.key
                ),
            );
        }
        if Wording::all(entry).next().is_none() {
            reader.fail(entry.place, "a topic needs a line, as in `hello = \"Good day.\"`");
        }
        for wording in Wording::all(entry) {
            if reader.rules.speech.lines.len() == MOST_LINES {
                return reader
                    .fail(wording.line.place, format!("a world has at most {MOST_LINES} lines"));
            }
            let line = read_line(reader, topic, wording);
            reader.rules.speech.lines.extend(line);
        }
        let (symbol, lines) =
            (reader.symbol(&entry.key), first as u16..reader.rules.speech.lines.len() as u16);
        reader.usage.emitted.push(symbol);
        reader.rules.speech.topics.push(Topic { symbol, lines });
    }
    if reader.rules.speech.lines.iter().any(|line| line.news) {
        reader.rules.speech.hearers = reader.rules.kinds_where(|kind| kind.capacities.memories > 0);
        reader.usage.searched.push(reader.rules.speech.hearers);
    }
}

/// An answer has a listener, and is about whatever the line before it was.
fn note_answers(reader: &mut Reader) {
    let mut answers = Vec::new();
    for (from, topic) in reader.topics.clone().into_iter().enumerate() {
        for wording in Wording::all(topic.entry) {
            let to = wording.get("answer").and_then(|node| topic_named(reader, node));
            answers.extend(to.map(|to| (from, wording.get("recalls").is_some(), to)));
        }
    }
    let mut has_changed = true;
    while std::mem::take(&mut has_changed) {
        for &(from, recalls, to) in &answers {
            let (from, to) = (reader.topics[from], &mut reader.topics[to]);
            let now = (
                true,
                to.has_subject || recalls || from.has_subject,
                to.has_other || recalls || from.has_other,
            );
            has_changed |= now != (to.has_listener, to.has_subject, to.has_other);
            (to.has_listener, to.has_subject, to.has_other) = now;
        }
    }
}

fn context_of(reader: &mut Reader, topic: TopicDef, wording: Wording) -> Context {
    let mut context = match wording.get("who") {
        None => Context { lenient: true, ..Context::of(reader.every_kind()) },
        who => reader.context_for(who),
    };
    let (anyone, recalls) = (Type::Being(reader.every_kind()), wording.get("recalls").is_some());
    for (name, slot, is_there) in
        [("listener", 0, topic.has_listener), ("about", 1, topic.has_subject || recalls)]
    {
        if is_there {
            context = context.with(name, Expr::Local(slot), anyone.clone());
        }
    }
    for (name, detail, of) in bonds::details(anyone) {
        let slot = DETAILS.iter().position(|&it| it == detail).unwrap_or(0) as u16;
        if recalls || slot == 0 && topic.has_other {
            context = context.with(name, Expr::Local(2 + slot), of);
        }
    }
    context
}

fn read_line(reader: &mut Reader, topic: TopicDef, wording: Wording) -> Option<Line> {
    let Wording { line, .. } = wording;
    reader.check_name(&line.key, line.place);
    let table = line.node.is_table().then(|| reader.table(&line.node, "line"));
    let node = table.map_or(Some(&line.node), |table| reader.required(table, "say"))?;
    let (text, context) = (reader.text(node)?, context_of(reader, topic, wording));
    let whens = [topic.entry, line].into_iter().filter_map(|it| it.node.get("when"));
    let conditions = whens.flat_map(|when| read_conditions(reader, when, &context)).collect();
    let recalls = wording
        .get("recalls")
        .and_then(|it| reader.entry_named(it, "memory", &reader.memories.clone()));
    let news = reader.switch(wording.get("news"));
    if news && recalls.is_none_or(|kind| reader.rules.memories[kind].hearsay.is_none()) {
        reader.fail(
            line.place,
            "`news` passes a memory on, so it needs `recalls`, of a memory that has `hearsay`",
        );
    }
    let usual_earshot = USUAL_EARSHOT[usize::from(reader.rules.flat)];
    let mut number = |key, dims, usual| {
        wording.get(key).and_then(|it| reader.number(it, dims, POSITIVE)).unwrap_or(usual)
    };
    let again = number("again", Dims::TIME, USUAL_REST);
    let earshot = number("within", Dims::LENGTH, usual_earshot) as f32;
    Some(Line {
        id: format!("{}.{}", topic.entry.key, line.key),
        text: text.into(),
        blanks: braces::blanks(text).map(String::from).collect(),
        template: templates::read_telling(reader, Some(node), None, &context)?,
        who: context.me,
        conditions,
        recalls: recalls.map(|kind| kind as u16),
        news,
        answer: wording.get("answer").and_then(|it| topic_named(reader, it)).map(|it| it as u16),
        lasts: seconds_to_say(text),
        again,
        earshot,
    })
}

fn seconds_to_say(text: &str) -> f64 {
    // From here on in Unicode, a character is mostly a whole syllable.
    let letters = |letter| if letter < '\u{2e80}' { 1 } else { 3 };
    let length = |piece| match piece {
        TextPiece::Words(span) | TextPiece::Unclosed(span) => text[span].chars().map(letters).sum(),
        TextPiece::ParamFormula(_) => BLANK,
    };
    1.0 + braces::pieces(text).into_iter().map(length).sum::<usize>() as f64 / LETTERS_A_SECOND
}

impl Script<'_, '_> {
    /// Waits for its turn, speaks, and waits until the line and its answers have been said.
    pub(crate) fn say(&mut self, subject: &Node, table: Table) -> Option<Step> {
        let anyone = Type::Being(self.reader.every_kind());
        let [to, about] =
            ["to", "about"].map(|key| table.get(key).map(|it| self.formula(it, &anyone)));
        let topic = topic_named(self.reader, subject)?;
        let def = &mut self.reader.topics[topic];
        (def.has_listener, def.has_subject) =
            (def.has_listener || to.is_some(), def.has_subject || about.is_some());
        let [to, about] = [to, about].map(|it| it.unwrap_or(Expr::NONE));

        let silence = |of_scene| Step::Silence { listener: to.clone(), of_scene };
        let (has_the_floor, are_silent) = (silence(true), silence(false));
        let say = Say { topic: topic as u16, to, about, must: table.get("else").is_some() };
        let steps =
            vec![has_the_floor, Step::InstantStep(InstantStep::Say(Box::new(say))), are_silent];
        (0..2).for_each(|_| self.waits_at("until", Some(subject)));
        Some(self.sequence(steps))
    }
}
