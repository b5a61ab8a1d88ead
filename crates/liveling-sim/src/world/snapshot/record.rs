//! The record: all that outlasts an edit of the world or a change of the engine, by name.
//!
//! These structs are the stored format, with their field names as its keys. A key is never renamed
//! or given a new meaning, and a new one needs `#[serde(default)]`.

use super::cell::{Cell, type_name};
use super::cleanup;
use super::relations::{self, Bond, Memory};
use super::running::Running;
use crate::Simulation;
use crate::mind::resuming;
use crate::motion::walkers::footing;
use crate::story::StoryMatches;
use crate::world::corrections::{Corrections, Doubts};
use crate::world::{Nature, World, individuals, population, visitors};
use liveling_formula::{Expr, FieldId, Id, KindId, KindSet, Row, Tick, Type};
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Record {
    pub seed: u64,
    pub scale: u32,
    /// Whether the scale grew one patch, and did not lay out more.
    pub grows: bool,
    pub steps: u64,
    /// The date at the first step, in seconds since 1970.
    pub epoch: i64,
    /// Seconds of the date in one of `time`, unless that is 1.
    #[serde(default, skip_serializing_if = "is_default")]
    pub pace: Option<f64>,
    /// Seconds of the date that are about to be skipped.
    #[serde(default, skip_serializing_if = "is_default")]
    pub skip: i64,
    /// The key and the patch of each individual who has been placed, even if it has gone since.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub individuals: Vec<(String, u32, Id)>,
    /// Minutes by which local time is ahead of UTC.
    #[serde(default, skip_serializing_if = "is_default")]
    pub offset: i16,
    /// The date that it would have, had the clock never been set back, if that is later.
    #[serde(default, skip_serializing_if = "is_default")]
    pub turned_back: Option<i64>,
    /// The gaps that a later date may yet disprove.
    #[serde(default, skip_serializing_if = "is_default")]
    pub doubts: Doubts,
    /// Whether beings keep bonds and memories.
    pub memory: bool,
    /// Only those that were turned, so that the others follow the world's files.
    pub dials: Vec<Dial>,
    pub kinds: Vec<Kind>,
    /// The ids that newcomers will get, last first. With the beings' ids they cover every row.
    pub unused: Vec<Id>,
    pub visitors: Vec<Visitor>,
    pub conditions: Vec<Condition>,
    /// It names its own plots, so it is stored as it is.
    #[serde(default, skip_serializing_if = "StoryMatches::is_empty")]
    pub stories: StoryMatches,
    #[serde(default)]
    pub running: Running,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Dial {
    pub name: String,
    #[serde(rename = "type")]
    pub of: String,
    pub value: Cell,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Kind {
    pub name: String,
    /// Whether no migration may lose its members, or their texts and dates.
    #[serde(default, skip_serializing_if = "is_default")]
    pub kept: bool,
    /// Whether these are individuals whom the rules no longer have. Only a migration sets it.
    #[serde(skip)]
    pub unlisted: bool,
    /// Its `count` in each patch. If an edit raises that, the difference is placed.
    pub count: Vec<u32>,
    /// How many names have been dealt from its list, in each patch.
    pub dealt: Vec<u32>,
    pub beings: Vec<Being>,
    pub fields: Vec<Field>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Being {
    pub id: Id,
    pub patch: u32,
    /// How many names had been dealt before its own.
    pub ordinal: u32,
    /// Whether its kind's `count` placed it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub counted: bool,
    /// Its name, if that came from a list.
    pub name: Option<String>,
    pub position: [f32; 2],
    /// On a level, a height near that of its floor.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub floor: Option<f32>,
    pub velocity: [f32; 2],
    pub heading: [f32; 2],
    pub holding: Option<Id>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub inventory: Vec<Id>,
    /// The lines that it may not say yet, each with the step from which it may.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub said: Vec<(String, u64)>,
    /// Whether the host moves it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub hosted: bool,
    /// Those from whom the host has said that it is hidden.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub hidden_from: Option<BTreeSet<Id>>,
    /// The step at which its cooldown ends.
    pub rested: u64,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub bonds: Vec<Bond>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub memories: Vec<Memory>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Field {
    pub name: String,
    #[serde(rename = "type")]
    pub of: String,
    /// One for each of the kind's beings.
    pub values: Vec<Cell>,
    /// If it drifts, the values at birth that it drifts from.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub at_birth: Vec<f64>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Visitor {
    pub name: String,
    pub id: Id,
    /// The step at which they left, if they are away. They are among their kind's beings even so.
    #[serde(default, skip_serializing_if = "is_default")]
    pub left: Option<u64>,
}

/// The condition of an `on` rule that holds. Without this, a rule that has fired would fire again.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Condition {
    pub rule: String,
    pub being: Id,
    pub other: Option<Id>,
    /// The step at which it fires, unless it already has.
    pub due: Option<u64>,
}

pub(super) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

impl Record {
    /// It uses the world up, to see what each clean-up would do.
    ///
    /// Visitors who are away are recorded as beings, so that an edit treats them like the others.
    pub fn take(mut simulation: Simulation) -> Self {
        let world = &mut simulation.write();
        let absent: Vec<_> = world.state.absent.iter().map(|(&id, it)| (id, it.left)).collect();
        absent.iter().for_each(|&(id, _)| visitors::put_back(world, id));
        // Only an image has room for what is set aside.
        for row in world.occupied().collect::<Vec<_>>() {
            resuming::abandon(world, row);
            resuming::go_on(world, row);
        }
        let mut record = Self::of(world);
        for (visitor, (_, left)) in record.visitors.iter_mut().rev().zip(absent.iter().rev()) {
            visitor.left = Some(left.0);
        }
        cleanup::rehearse(world, &mut record.running.minds);
        record
    }

    /// A kind's `count` in a patch. Those whom an undo puts back come as a second entry of their kind.
    pub fn count(&self, kind: &str, patch: u32) -> f64 {
        let entries = self.kinds.iter().filter(|entry| entry.name == kind);
        entries.filter_map(|entry| entry.count.get(patch as usize)).map(|&it| f64::from(it)).sum()
    }

    fn of(world: &World) -> Self {
        let (state, rules) = (&world.state, &world.rules);
        let turned = rules.dials.iter().zip(&state.dials).filter(|(dial, now)| dial.start != **now);
        let dials = turned.map(|(dial, &value)| Dial {
            name: dial.name.clone(),
            of: type_name(&dial.of, false, rules.flat),
            value: Cell::of(world, value, &dial.of),
        });
        let visitors =
            state.visitors.iter().cloned().map(|(name, id)| Visitor { name, id, left: None });
        let watches = rules.reactions.iter().zip(&state.minds.watches);
        let conditions = watches.flat_map(|(reaction, watches)| {
            watches.iter().map(|watch| Condition {
                rule: reaction.name.clone(),
                being: watch.being,
                other: watch.other.id(),
                due: (watch.due != Tick::NEVER).then_some(watch.due.0),
            })
        });
        let unused = state.rows.reserved.iter().chain(&state.rows.vacant);
        Self {
            running: Running::of(world),
            seed: state.seed,
            scale: state.scale,
            grows: rules.ground.grows,
            steps: state.now.0,
            epoch: state.epoch,
            pace: Some(rules.clock.pace).filter(|&pace| pace != 1.0),
            skip: state.skip,
            individuals: super::individuals::list(world),
            offset: state.offset,
            turned_back: (state.corrections.behind > 0)
                .then(|| world.moment().seconds.saturating_add(state.corrections.behind)),
            doubts: state.corrections.doubts.clone(),
            stories: state.stories.clone(),
            memory: !state.relations.off,
            dials: dials.collect(),
            kinds: (0..rules.kinds.len() as u8).map(|at| Kind::of(world, KindId(at))).collect(),
            unused: unused.map(|&row| world.id(row)).collect(),
            visitors: visitors.collect(),
            conditions: conditions.collect(),
        }
    }
}

impl Kind {
    fn of(world: &World, id: KindId) -> Self {
        let (kind, patches) = (&world.rules.kinds[id.index()], 0..world.land.patches);
        let rows: Vec<_> = world.rows_of(KindSet::of(id)).collect();
        let lasting = kind.rolls.iter().filter(|&&field| lasts(world, id, field, &rows));
        Self {
            name: kind.key.clone(),
            kept: world.rules.persistence.kept.contains(id),
            unlisted: false,
            count: patches
                .clone()
                .map(|patch| population::count_of(world, id, patch) as u32)
                .collect(),
            dealt: patches
                .map(|patch| world.state.dealt[population::name_counter(world, id, patch)])
                .collect(),
            beings: rows.iter().map(|&row| Being::of(world, row)).collect(),
            fields: lasting.map(|&field| Field::of(world, field, &rows)).collect(),
        }
    }
}

/// Whether a field is these beings' own. A constant that nothing can change belongs to the world's
/// files, so that an edit of it shows, and so does whatever lives in the view.
fn lasts(world: &World, kind: KindId, id: FieldId, rows: &[Row]) -> bool {
    let field = &world.rules.fields[id.index()];
    let Some(rule) = &world.rules.kinds[kind.index()].fields[id.index()] else { return false };
    let is_as_written = |&row: &Row| {
        let written = match individuals::starts(&world.rules, world, row, id) {
            [name @ Expr::Individual(_)] => Some(world.scope(row).eval(name)),
            [start] => start.known(),
            _ => None,
        };
        written.map(|it| rule.admit(it)) == Some(world.scope(row).field(row, id))
    };
    let is_constant = || {
        matches!(rule.nature, Nature::Stored)
            && field.most.is_none()
            && !field.changes
            && rows.iter().all(is_as_written)
    };
    !(rows.is_empty() || field.in_view || field.of == Type::Handle || is_constant())
}

impl Being {
    fn of(world: &World, row: Row) -> Self {
        let state = &world.state;
        Self {
            id: world.id(row),
            patch: state.rows.patch[row],
            ordinal: state.rows.name[row],
            counted: state.rows.counted[row],
            name: world.listed_name(row),
            position: state.motion.position[row].into(),
            floor: world.level.as_ref().map(|_| footing::floor_hint(world, row)),
            velocity: state.motion.velocity[row].into(),
            heading: world.heading(row).into(),
            holding: state.hands.holding[row],
            inventory: world.occupant(row).inventory().collect(),
            said: (state.talk.resting.get(&world.id(row)).into_iter().flatten())
                .map(|&(line, from)| {
                    (world.rules.speech.lines[usize::from(line)].id.clone(), from.0)
                })
                .collect(),
            hosted: world.hosted(row).is_some(),
            hidden_from: state.hidden.get(&world.id(row)).cloned(),
            rested: state.company.rested[row].0,
            bonds: relations::bonds(world, row),
            memories: relations::memories(world, row),
        }
    }
}

impl Field {
    pub fn of(world: &World, id: FieldId, rows: &[Row]) -> Self {
        let field = &world.rules.fields[id.index()];
        Self {
            name: field.name.clone(),
            of: type_name(&field.of, field.most.is_some(), world.rules.flat),
            values: rows.iter().map(|&row| Cell::of_field(world, row, id)).collect(),
            at_birth: rows
                .iter()
                .filter_map(|&row| Some(world.origin(row, id)?.number()))
                .collect(),
        }
    }
}

impl Record {
    /// Seconds by which its steps move a date that has this pace.
    fn elapsed(&self, pace: f64) -> i64 {
        (Tick(self.steps).since(Tick(0)) * pace) as i64
    }

    /// The date at the first step that gives the same date now, at another pace.
    pub fn epoch_at(&self, pace: f64) -> i64 {
        self.epoch
            .saturating_add(self.elapsed(self.pace.unwrap_or(1.0)))
            .saturating_sub(self.elapsed(pace))
    }

    pub fn corrections(&self) -> Corrections {
        let date = self.epoch.saturating_add(self.elapsed(self.pace.unwrap_or(1.0)));
        let behind = self.turned_back.map_or(0, |reached| reached.saturating_sub(date).max(0));
        Corrections { behind, doubts: self.doubts.clone() }
    }
}
