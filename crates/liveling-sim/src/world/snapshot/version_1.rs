//! Reads snapshots of version 1, whose record was taken after all running steps had been ended.
//!
//! Those steps are only in its image. The types here describe that image for good: a struct is a
//! list of its fields in this order. They must not follow changes of [`State`].

use super::record::Record;
use super::{decode, fingerprint, invariants, migration};
use crate::mind::{self, ProgramId};
use crate::story::StoryMatches;
use crate::world::column::Column;
use crate::world::{Rules, State, Trimmed};
use crate::{Simulation, motion, social};
use glam::Vec2;
use liveling_formula::{ActivityId, FieldId, Id, KindId, Row, Symbol, Tick, Value};
use serde::Deserialize;
use serde::de::IgnoredAny;
use std::collections::BTreeMap;
use std::sync::Arc;

type Point = [f32; 2];

#[derive(Deserialize)]
struct Image {
    /// The record has these too: the seed, scale, step, epoch, offset and `turned_back`.
    _seed: IgnoredAny,
    _scale: IgnoredAny,
    _now: IgnoredAny,
    _epoch: IgnoredAny,
    _offset: IgnoredAny,
    _turned_back: IgnoredAny,
    dials: Vec<u64>,
    texts: Vec<String>,
    dealt: Vec<u32>,
    kept_names: BTreeMap<u64, String>,
    visitors: Vec<(String, u64)>,
    rows: Rows,
    /// Each one's cells for a row, the place of each page of 16 rows, and its cells.
    fields: Vec<(u32, Vec<u32>, Vec<u64>)>,
    motion: Motion,
    hands: HandsV1,
    minds: Minds,
    cues: Cues,
    company: RunningScenes,
    relations: (bool, Vec<Relations>),
    /// A stored format in itself.
    stories: StoryMatches,
    #[serde(default)]
    _hosted: IgnoredAny,
}

#[derive(Deserialize)]
struct Rows {
    kind: Vec<u8>,
    generation: Vec<u32>,
    patch: Vec<u32>,
    name: Vec<u32>,
    vacant: Vec<u32>,
}

#[derive(Deserialize)]
struct Motion {
    position: Vec<Point>,
    velocity: Vec<Point>,
    /// Heading and turning.
    bearing: Vec<(Point, f32)>,
    /// Top speed, top force and radius.
    limits: Vec<[f32; 3]>,
    /// Goal, pace, reach and gaze.
    intent: Vec<(Goal, f32, f32, Option<Aim>)>,
    /// Its first step, speed and seconds.
    jump: Vec<(u64, f32, f32)>,
    _memo: IgnoredAny,
    _solids_changed: IgnoredAny,
    #[serde(default)]
    _ways: IgnoredAny,
}

#[derive(Clone, Copy, Deserialize)]
enum Aim {
    Point(Point),
    Being(u64),
}

#[derive(Clone, Copy, Deserialize)]
enum Goal {
    Stand,
    Face(Aim),
    Reach(Aim),
    Along(Point),
}

#[derive(Deserialize)]
struct HandsV1 {
    holding: Vec<Option<u64>>,
    holder: Vec<Option<u64>>,
    loads: Vec<(u32, u32)>,
}

#[derive(Deserialize)]
struct Minds {
    task: Vec<Option<TaskV1>>,
    wake: Vec<u64>,
    doing: Vec<u32>,
    /// With how many have been started.
    background: (Vec<BackgroundTaskV1>, u64),
    /// For each rule: the being, the other and when it is due.
    watches: Vec<Vec<[u64; 3]>>,
}

#[derive(Deserialize)]
struct TaskV1 {
    program: u32,
    activity: Option<u16>,
    score: f32,
    rethink: u64,
    begun: bool,
    locals: Vec<u64>,
    marks: Vec<u64>,
}

#[derive(Deserialize)]
struct BackgroundTaskV1 {
    being: u64,
    serial: u64,
    handle: Option<u16>,
    wake: u64,
    stopped: bool,
    task: Option<TaskV1>,
}

/// Serial number, animator, first step and locals.
type Cue = (u64, u32, u64, Vec<u64>);
/// Serial number, clip, first step, step of release, speed, whether mirrored, and target.
type Playing = (u64, u16, u64, Option<u64>, f64, bool, Option<Aim>);
/// Serial number, first step, arguments and outcome.
type Pending = (u64, u64, Vec<u64>, Option<bool>);

#[derive(Deserialize)]
struct Cues {
    running: BTreeMap<(u64, u16), Cue>,
    _impulses: IgnoredAny,
    started: u64,
    playing: BTreeMap<(u64, u8), Playing>,
    #[serde(default)]
    pending: BTreeMap<(u64, u16), Pending>,
}

/// Plan, first and last step, members with their roles and meetings, and shared values.
type Scene = (u16, u64, u64, Vec<(u64, u8, (u32, u64))>, Vec<u64>);

#[derive(Deserialize)]
struct RunningScenes {
    place: Vec<Option<u32>>,
    rested: Vec<u64>,
    scenes: Vec<Option<Scene>>,
    vacant: Vec<u32>,
}

#[derive(Deserialize)]
struct Relations {
    /// Subject, when last touched, whether pinned, and values.
    bonds: Vec<(u64, u64, bool, Vec<f32>)>,
    memories: Vec<Memory>,
}

/// Kind, times, strength, when renewed, when it happened, about whom, with whom, and tellers.
type Memory = (u16, u16, f32, u64, u64, u64, u64, Vec<u64>);

/// The record as a later version would have taken it, and the loss if its running steps could not be read.
///
/// An image refers to programs by number, so it can be read only under the files that it was taken
/// with. A save holds those.
pub(super) fn upgrade(
    mut old: Record,
    sum: u64,
    image: &[u8],
    rules: &Arc<Rules>,
) -> (Record, Option<String>) {
    let image = decode::<Image>(image);
    let background = image.as_ref().map_or(0, |image| image.minds.background.0.len());
    let image = image.filter(|image| {
        sum == fingerprint::with_layout(rules, rules.fingerprint_with_art, &image.layout(rules))
    });
    let state = image.and_then(|image| image.state(&old, rules));
    let mut lost = background;
    if let Some(state) = state.filter(|state| invariants::holds(state, rules)) {
        let mut new = Record::take(Simulation::of_state(state, Arc::clone(rules)));
        let beings = old.kinds.iter().flat_map(|kind| &kind.beings);
        let beings: BTreeMap<_, _> = beings.map(|being| (being.id, being)).collect();
        for being in new.kinds.iter_mut().flat_map(|kind| &mut kind.beings) {
            if let Some(was) = beings.get(&being.id) {
                (being.floor, being.hosted) = (was.floor, was.hosted);
            }
        }
        (old.dials, old.kinds, old.unused, old.visitors) =
            (new.dials, new.kinds, new.unused, new.visitors);
        (old.conditions, old.stories, old.running, lost) =
            (new.conditions, new.stories, new.running, 0);
    }
    mark_the_counted(&mut old, rules);
    let why = "of steps, which only the files of this older snapshot could resume";
    (old, (lost > 0).then(|| migration::loss(lost, migration::RUNS, why)))
}

/// Version 1 did not say who was placed by a `count`, but those were the first to be dealt names.
fn mark_the_counted(record: &mut Record, rules: &Rules) {
    let list = |name: &str| rules.kind_named(name).map(|kind| rules.kinds[kind.index()].names);
    let mut placed = BTreeMap::<_, u32>::new();
    for kind in &record.kinds {
        for (&count, patch) in kind.count.iter().zip(0_u32..) {
            let sum = placed.entry((list(&kind.name), patch)).or_default();
            *sum = sum.saturating_add(count);
        }
    }
    for kind in &mut record.kinds {
        for being in &mut kind.beings {
            being.counted = placed.get(&(list(&kind.name), being.patch)) > Some(&being.ordinal);
        }
    }
}

fn each<T, U, C: FromIterator<U>>(
    items: impl IntoIterator<Item = T>,
    turn: impl FnMut(T) -> U,
) -> C {
    items.into_iter().map(turn).collect()
}

impl Aim {
    fn read(self) -> motion::Aim {
        match self {
            Self::Point(at) => motion::Aim::Point(glam::Vec2::from(at).into()),
            Self::Being(id) => motion::Aim::Being(Id::from_number(id)),
        }
    }
}

impl TaskV1 {
    fn read(self) -> mind::Task {
        mind::Task {
            ticket: None,
            ends: Tick::NEVER,
            goal: None,
            pause: None,
            program: ProgramId(self.program),
            activity: self.activity.map(ActivityId),
            score: self.score,
            rethink: Tick(self.rethink),
            begun: self.begun,
            locals: each(self.locals, Value),
            marks: self.marks.into(),
        }
    }
}

impl Image {
    /// A state with one blank row, with its keys, as version 1 wrote it into its fingerprint.
    /// Here `{n` opens a map of n entries, `[n` a list, and a number with a point is single.
    fn layout(&self, rules: &Rules) -> Vec<u8> {
        let list = |items: Vec<String>| format!("[{} {}", items.len(), items.join(" "));
        let column = |width: u32| {
            let cells = list(vec![u64::MAX.to_string(); 16 * width as usize]);
            format!("{{3 width {width} pages [1 0 cells {cells}")
        };
        let dials = list(each(&rules.dials, |dial| dial.start.0.to_string()));
        let fields = list(each(&rules.fields, |field| column(field.width)));
        let watches = list(each(&self.minds.watches, |_| "[0".into()));
        let (never, zero) = (u64::MAX, "[2 0. 0.");
        let words = format!(
            "{{20 seed 0 scale 1 now 0 epoch 1780315200 offset 0 turned_back nil dials {dials} \
             texts [0 dealt [0 kept_names {{0 visitors [0 \
             rows {{5 kind [1 255 generation [1 0 patch [1 0 name [1 0 vacant [0 fields {fields} \
             motion {{8 position [1 {zero} velocity [1 {zero} \
             bearing [1 {{2 heading {zero} turning 0. \
             limits [1 {{3 top_speed 0. top_force 0. radius 0. \
             intent [1 {{4 goal Stand pace 0. reach 0. gaze nil \
             jump [1 {{3 began 0 speed 0. seconds 0. \
             memo [1 {{3 wander [2 1. 0. beside [2 {zero} 0. clear_until 0 solids_changed 0 \
             hands {{3 holding [1 nil holder [1 nil loads [0 \
             minds {{5 task [1 nil wake [1 {never} doing [1 0 errands {{2 list [0 started 0 \
             watches {watches} cues {{4 running {{0 impulses [0 started 0 playing {{0 \
             company {{4 place [1 nil rested [1 0 scenes [0 vacant [0 \
             recollections {{2 off false rows [0 stories {{2 shapes [0 rows [0"
        );
        let mut bytes = Vec::new();
        for word in words.split_whitespace() {
            let (out, count) = (&mut bytes, word[1..].parse().unwrap_or(0));
            // Writing to a list cannot fail.
            _ = match (word, word.parse(), word.parse()) {
                ("nil", ..) => rmp::encode::write_nil(out).is_ok(),
                ("false", ..) => rmp::encode::write_bool(out, false).is_ok(),
                _ if word.starts_with('{') => rmp::encode::write_map_len(out, count).is_ok(),
                _ if word.starts_with('[') => rmp::encode::write_array_len(out, count).is_ok(),
                (_, Ok(whole), _) => rmp::encode::write_uint(out, whole).is_ok(),
                (_, _, Ok(single)) => rmp::encode::write_f32(out, single).is_ok(),
                _ => rmp::encode::write_str(out, word).is_ok(),
            };
        }
        bytes
    }

    /// It has yet to be checked.
    fn state(self, record: &Record, rules: &Rules) -> Option<State> {
        let mut state = State::new(rules, record.seed, record.scale);
        self.rows.kind.iter().for_each(|_| _ = state.blank_row());
        (state.now, state.epoch, state.offset) = (Tick(record.steps), record.epoch, record.offset);
        (state.dials, state.texts, state.dealt) = (each(self.dials, Value), self.texts, self.dealt);
        state.kept_names = each(self.kept_names, |(id, name)| (Id::from_number(id), name));
        state.visitors = each(self.visitors, |(name, id)| (name, Id::from_number(id)));
        let (rows, Rows { kind, generation, patch, name, vacant }) = (&mut state.rows, self.rows);
        (rows.kind, rows.vacant) = (each(kind, KindId), each(vacant, Row));
        (rows.generation, rows.patch, rows.name) = (generation, patch, name);
        for (column, (width, pages, cells)) in state.fields.iter_mut().zip(self.fields) {
            read_column(column, state.rows.kind.len(), width as usize, &pages, &cells)?;
        }
        self.motion.read(&mut state.motion);
        let ids = |ids: Vec<Option<u64>>| each(ids, |id| id.map(Id::from_number));
        (state.hands.holding, state.hands.holder) =
            (Trimmed::from(ids(self.hands.holding)), ids(self.hands.holder));
        state.hands.loads =
            self.hands.loads.into_iter().map(|(holder, load)| (Row(holder), Row(load))).collect();
        self.minds.read(&mut state.minds);
        self.cues.read(&mut state.cues);
        self.company.read(&mut state.company);
        state.relations.off = self.relations.0;
        state.relations.rows = each(self.relations.1, Relations::read);
        state.stories = self.stories;
        Some(state)
    }
}

fn read_column(
    to: &mut Column,
    rows: usize,
    width: usize,
    pages: &[u32],
    cells: &[u64],
) -> Option<()> {
    for row in 0..rows {
        let start = (*pages.get(row / 16)? as usize).checked_mul(16)?.checked_add(row % 16)?;
        let own = cells.get(start.checked_mul(width)?..)?.get(..width)?;
        if own.iter().any(|&cell| !Value(cell).is_none()) {
            to.of_mut(Row::at(row)).iter_mut().zip(own).for_each(|(to, &cell)| *to = Value(cell));
        }
    }
    Some(())
}

impl Motion {
    fn read(self, to: &mut motion::Motion) {
        (to.position, to.velocity) =
            (each(self.position, Vec2::from), each(self.velocity, Vec2::from));
        to.bearing = each(self.bearing, |(heading, turning)| motion::Bearing {
            heading: heading.into(),
            turning,
        });
        to.limits = each(self.limits, |[top_speed, top_force, radius]| motion::Limits {
            top_speed,
            top_force,
            radius,
        });
        to.intent = each(self.intent, |(goal, pace, reach, gaze)| {
            let goal = match goal {
                Goal::Stand => motion::Goal::Stand,
                Goal::Face(aim) => motion::Goal::Face(aim.read()),
                Goal::Reach(aim) => motion::Goal::Reach(aim.read()),
                Goal::Along(way) => motion::Goal::Along(way.into()),
            };
            motion::Intent { goal, pace, reach, gaze: gaze.map(Aim::read) }
        });
        to.jump = each(self.jump, |(began, speed, seconds)| motion::Jump {
            began: Tick(began),
            speed,
            seconds,
        });
    }
}

impl Minds {
    fn read(self, to: &mut mind::Minds) {
        to.task = each(self.task, |task| task.map(TaskV1::read));
        (to.wake, to.doing) = (each(self.wake, Tick), each(self.doing, Symbol));
        to.background.started = self.background.1;
        to.background.list = each(self.background.0, |background| mind::BackgroundTask {
            being: Id::from_number(background.being),
            serial: background.serial,
            handle: background.handle.map(FieldId),
            wake: Tick(background.wake),
            stopped: background.stopped,
            task: background.task.map(TaskV1::read),
        });
        let watch = |[being, other, due]: [u64; 3]| mind::Watch {
            being: Id::from_number(being),
            other: Value(other),
            due: Tick(due),
        };
        to.watches = each(self.watches, |watches| each(watches, watch));
    }
}

impl Cues {
    fn read(self, to: &mut mind::Cues) {
        to.started = self.started;
        to.running = each(self.running, |((id, field), (serial, animator, began, locals))| {
            let (began, arguments) = (Tick(began), each(locals, Value));
            (
                (Id::from_number(id), FieldId(field)),
                mind::Cue { serial, animator, began, arguments },
            )
        });
        to.playing = each(self.playing, |((id, layer), clip)| {
            let (serial, gesture, began, released, speed, mirrored, target) = clip;
            let (began, released, target) =
                (Tick(began), released.map(Tick), target.map(Aim::read));
            let clip = mind::Playing { serial, gesture, began, released, speed, mirrored, target };
            ((Id::from_number(id), layer), clip)
        });
        to.pending = each(self.pending, |((id, step), (serial, began, arguments, succeeded))| {
            let (began, arguments) = (Tick(began), each(arguments, Value));
            ((Id::from_number(id), step), mind::Pending { serial, began, arguments, succeeded })
        });
    }
}

impl RunningScenes {
    fn read(self, to: &mut social::RunningScenes) {
        let member = |(id, role, (count, last)): (u64, u8, (u32, u64))| social::Member {
            id: Id::from_number(id),
            role,
            meetings: (count, Tick(last)),
        };
        let scene = |(plan, began, ends, members, shared): Scene| social::Scene {
            plan: social::ScenePlanId(plan),
            began: Tick(began),
            ends: Tick(ends),
            members: each(members, member),
            shared: each(shared, Value),
        };
        (to.place, to.rested, to.vacant) =
            (self.place.into(), each(self.rested, Tick), self.vacant);
        to.scenes = each(self.scenes, |it| it.map(scene));
    }
}

impl Relations {
    fn read(self) -> social::Relations {
        let bonds = each(self.bonds, |(toward, touched, pinned, values)| social::Bond {
            toward: social::Subject(Value(toward)),
            touched: Tick(touched),
            pinned,
            values: values.into(),
        });
        let memory = |(kind, times, strength, renewed, happened, about, other, tellers): Memory| {
            social::Memory {
                kind,
                times,
                strength,
                renewed: Tick(renewed),
                happened: Tick(happened),
                about: Id::from_number(about),
                place: Value::NONE,
                date: None,
                settled: false,
                other: Value(other),
                tellers: std::array::from_fn(|at| tellers.get(at).copied().map(Value).into()),
            }
        };
        social::Relations { bonds, memories: each(self.memories, memory) }
    }
}
