//! Animators write one number over time. The world runs those on its own fields, and leaves cues
//! from which each view runs those on the view's.

use crate::eval::Scope;
use crate::world::{Nature, World, WorldMut};
use liveling_anim::{Spring, Tuning};
use liveling_formula::{Expr, FieldId, Id, Occupant, Row, STEP, Tick, Value};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;
use std::collections::{BTreeMap, VecDeque};
use std::ops::Bound::{Excluded, Unbounded};

/// Seconds for which an impulse stays in the world, for views to pick up.
const IMPULSE_LASTS: f64 = 1.0;
/// Bounds what a spring is given, so that it stays finite.
const STRONGEST: f32 = 1e9;

pub enum Animator {
    /// Values at rising times, joined by straight lines or by smoothsteps.
    Keys {
        keys: Vec<(f32, Expr)>,
        smooth: bool,
    },
    /// Covers 99% of the way to its target in so many seconds.
    Chase {
        toward: Expr,
        seconds: Expr,
    },
    Spring {
        toward: Expr,
        frequency: Expr,
        damping: Expr,
        response: Expr,
    },
}

impl Animator {
    /// Lets `seconds` pass, which brings it to `elapsed` since its start.
    pub fn advance(&self, scope: &Scope, state: &mut Spring, elapsed: f32, seconds: f32) {
        let number = |formula| scope.eval(formula).single().clamp(-STRONGEST, STRONGEST);
        match self {
            Self::Keys { keys, smooth } => {
                let next = keys.partition_point(|key| key.0 <= elapsed);
                let (from, to) = (&keys[next.saturating_sub(1)], &keys[next.min(keys.len() - 1)]);
                let share = if to.0 > from.0 { (elapsed - from.0) / (to.0 - from.0) } else { 0.0 };
                let share = if *smooth { liveling_anim::ease::smooth(share) } else { share };
                *state = Spring::at(number(&from.1) + (number(&to.1) - number(&from.1)) * share);
            }
            Self::Chase { toward, seconds: time } => {
                let left = libm::powf(0.01, seconds / number(time).max(1e-6));
                let target = number(toward);
                *state = Spring::at(target + (state.value - target) * left);
            }
            Self::Spring { toward, frequency, damping, response } => {
                let response = number(response).clamp(-100.0, 100.0);
                let tuning =
                    Tuning { frequency: number(frequency), damping: number(damping), response };
                state.advance(tuning, number(toward), seconds);
            }
        }
    }

    /// Where it comes to rest, if it follows a target.
    pub fn target(&self) -> Option<&Expr> {
        match self {
            Self::Keys { .. } => None,
            Self::Chase { toward, .. } | Self::Spring { toward, .. } => Some(toward),
        }
    }
}

/// An animator that a step has started.
#[derive(Clone, Serialize, Deserialize)]
pub struct Cue {
    pub serial: u64,
    pub animator: u32,
    pub began: Tick,
    /// The step's locals.
    pub arguments: SmallVec<[Value; 4]>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Impulse {
    pub being: Id,
    pub field: FieldId,
    pub at: Tick,
    pub by: f32,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Cues {
    /// One for each value: the newest takes over.
    pub running: BTreeMap<(Id, FieldId), Cue>,
    /// Those aimed at views, oldest first.
    pub impulses: VecDeque<Impulse>,
    pub started: u64,
    /// One clip for each layer of a being's pose: the newest takes over.
    pub playing: BTreeMap<(Id, u8), super::Playing>,
    /// One for each of the host's steps: the newest takes over.
    pub pending: BTreeMap<(Id, u16), super::Pending>,
}

impl Cues {
    pub fn forget(&mut self, being: Id) {
        let own = (being, FieldId(0))..=(being, FieldId(u16::MAX));
        self.running.extract_if(own, |_, _| true).for_each(drop);
        self.playing.extract_if((being, 0)..=(being, u8::MAX), |_, _| true).for_each(drop);
        self.pending.extract_if((being, 0)..=(being, u16::MAX), |_, _| true).for_each(drop);
    }
}

/// Starts an animator. Gives its cue's serial number and the moment that it ends.
pub(crate) fn cue(
    world: &mut World,
    row: Row,
    field: FieldId,
    animator: u32,
    locals: &[Value],
) -> (u64, Tick) {
    let (key, began) = ((world.id(row), field), world.now());
    let cues = &mut world.state.cues;
    cues.started += 1;
    cues.running
        .insert(key, Cue { serial: cues.started, animator, began, arguments: locals.into() });
    let ends = match &world.rules.animators[animator as usize] {
        Animator::Keys { keys, .. } => began.after(keys[keys.len() - 1].0.into()).max(began.next()),
        _ => Tick::NEVER,
    };
    (cues.started, ends)
}

/// Does nothing if a newer cue has taken over.
pub(crate) fn end_cue(world: &mut World, row: Row, field: FieldId, serial: u64) {
    let key = (world.id(row), field);
    if world.state.cues.running.get(&key).is_some_and(|cue| cue.serial == serial) {
        world.state.cues.running.remove(&key);
    }
}

impl Impulse {
    pub(crate) fn new(world: &World, row: Row, field: FieldId, by: f32) -> Self {
        Self { being: world.id(row), field, at: world.now(), by: by.clamp(-STRONGEST, STRONGEST) }
    }
}

/// Adds to the velocity of a field's spring.
pub(crate) fn impulse(world: &mut World, row: Row, field: FieldId, by: f32) {
    let impulse = Impulse::new(world, row, field, by);
    if world.rules.fields[field.index()].in_view {
        world.state.cues.impulses.push_back(impulse);
    } else {
        let velocity = &mut world.state.fields[field.index()].of_mut(row)[1];
        *velocity = (velocity.single() + impulse.by).into();
    }
}

/// Advances the animators of the world's own fields.
pub(crate) fn animate(world: &mut WorldMut) {
    let (rules, now) = (world.rules, world.now());
    let impulses = &mut world.state.cues.impulses;
    while impulses.pop_front_if(|old| old.at.after(IMPULSE_LASTS) <= now).is_some() {}
    let (has_own, mut after) = (rules.fields.iter().any(|field| field.animated), Unbounded);
    let is_own = |(key, _): &(&(Id, FieldId), &Cue)| !rules.fields[key.1.index()].in_view;
    while has_own
        && let Some((&(id, field), cue)) =
            world.state.cues.running.range((after, Unbounded)).find(is_own)
    {
        let (animator, row) = (&rules.animators[cue.animator as usize], id.row());
        let elapsed = now.next().since(cue.began) as f32;
        let spring = advanced(world, row, field, animator, &cue.arguments, elapsed);
        store(world, row, field, spring);
        after = Excluded((id, field));
    }
    if rules.followers.is_empty() {
        return;
    }
    for row in (0..world.state.len()).map(Row::at) {
        let Some(kind) = rules.kinds.get(world.state.rows.kind[row].index()) else { continue };
        for &field in &rules.followers {
            let nature = kind.fields[field.index()].as_ref().map(|rule| &rule.nature);
            if let Some(Nature::Following(animator)) = nature
                && !world.state.cues.running.contains_key(&(world.id(row), field))
            {
                let spring = advanced(world, row, field, animator, &[], 0.0);
                store(world, row, field, spring);
            }
        }
    }
}

/// The state of an animated field, one step on.
fn advanced(
    world: &World,
    row: Row,
    field: FieldId,
    animator: &Animator,
    locals: &[Value],
    elapsed: f32,
) -> Spring {
    let cells = world.state.fields[field.index()].of(row);
    let [value, velocity, target] = [cells[0], cells[1], cells[2].or(cells[0])].map(Value::single);
    let mut spring = Spring { value, velocity, target };
    animator.advance(&Scope { locals, ..world.scope(row) }, &mut spring, elapsed, STEP);
    spring
}

fn store(world: &mut World, row: Row, field: FieldId, spring: Spring) {
    world.set_field(row, field, spring.value.into());
    let cells = world.state.fields[field.index()].of_mut(row);
    (cells[1], cells[2]) = (spring.velocity.into(), spring.target.into());
}
