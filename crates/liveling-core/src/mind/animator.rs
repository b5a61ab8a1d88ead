//! Animators write one number over time. The world runs those on its own fields, and leaves cues
//! from which each view runs those on the view's.

use crate::body::{Spring, Tuning};
use crate::formula::{Expr, Scope, Value};
use crate::world::{FieldId, Id, Nature, Row, STEP, Tick, World};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;
use std::collections::{BTreeMap, VecDeque};

/// Seconds for which an impulse stays in the world, for views to pick up.
const IMPULSE_LASTS: f64 = 1.0;
/// Bounds what a spring is given, so that it stays finite.
const STRONGEST: f32 = 1e9;

pub(crate) enum Animator {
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
                let share = if *smooth { crate::body::ease::smooth(share) } else { share };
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
pub(crate) struct Cue {
    pub serial: u64,
    pub animator: u32,
    pub began: Tick,
    /// The step's locals.
    pub arguments: SmallVec<[Value; 4]>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Impulse {
    pub being: Id,
    pub field: FieldId,
    pub at: Tick,
    pub by: f32,
}

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Cues {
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

impl World {
    /// Starts an animator. Gives its cue's serial number and the moment that it ends.
    pub(super) fn cue(
        &mut self,
        row: Row,
        field: FieldId,
        animator: u32,
        locals: &[Value],
    ) -> (u64, Tick) {
        let (key, began) = ((self.id(row), field), self.now());
        let cues = &mut self.state.cues;
        cues.started += 1;
        cues.running
            .insert(key, Cue { serial: cues.started, animator, began, arguments: locals.into() });
        let ends = match &self.rules.animators[animator as usize] {
            Animator::Keys { keys, .. } => {
                began.after(keys[keys.len() - 1].0.into()).max(began.next())
            }
            _ => Tick::NEVER,
        };
        (cues.started, ends)
    }

    /// Does nothing if a newer cue has taken over.
    pub(super) fn end_cue(&mut self, row: Row, field: FieldId, serial: u64) {
        let key = (self.id(row), field);
        if self.state.cues.running.get(&key).is_some_and(|cue| cue.serial == serial) {
            self.state.cues.running.remove(&key);
        }
    }

    /// Adds to the velocity of a field's spring.
    pub(super) fn impulse(&mut self, row: Row, field: FieldId, by: f32) {
        let by = by.clamp(-STRONGEST, STRONGEST);
        if self.rules.fields[field.index()].in_view {
            self.state.cues.impulses.push_back(Impulse {
                being: self.id(row),
                field,
                at: self.now(),
                by,
            });
        } else {
            let velocity = &mut self.state.fields[field.index()].of_mut(row)[1];
            *velocity = (velocity.single() + by).into();
        }
    }

    /// Advances the animators of the world's own fields.
    pub(crate) fn animate(&mut self) {
        let (rules, now) = (self.rules.clone(), self.now());
        while self
            .state
            .cues
            .impulses
            .pop_front_if(|old| old.at.after(IMPULSE_LASTS) <= now)
            .is_some()
        {}

        let running = std::mem::take(&mut self.state.cues.running);
        for (&(id, field), cue) in
            running.iter().filter(|(key, _)| !rules.fields[key.1.index()].in_view)
        {
            let elapsed = now.next().since(cue.began) as f32;
            self.animate_field(
                id.row(),
                field,
                &rules.animators[cue.animator as usize],
                &cue.arguments,
                elapsed,
            );
        }
        if !rules.followers.is_empty() {
            for row in (0..self.state.len()).map(Row::at) {
                let Some(kind) = rules.kinds.get(self.state.rows.kind[row].index()) else {
                    continue;
                };
                for &field in &rules.followers {
                    let nature = kind.fields[field.index()].as_ref().map(|rule| &rule.nature);
                    if let Some(Nature::Following(animator)) = nature
                        && !running.contains_key(&(self.id(row), field))
                    {
                        self.animate_field(row, field, animator, &[], 0.0);
                    }
                }
            }
        }
        self.state.cues.running = running;
    }

    fn animate_field(
        &mut self,
        row: Row,
        field: FieldId,
        animator: &Animator,
        locals: &[Value],
        elapsed: f32,
    ) {
        let cells = self.state.fields[field.index()].of(row);
        let [value, velocity, target] =
            [cells[0], cells[1], cells[2].or(cells[0])].map(Value::single);
        let mut state = Spring { value, velocity, target };
        animator.advance(&Scope { locals, ..self.scope(row) }, &mut state, elapsed, STEP);
        self.set_field(row, field, state.value.into());
        let cells = self.state.fields[field.index()].of_mut(row);
        (cells[1], cells[2]) = (state.velocity.into(), state.target.into());
    }
}
