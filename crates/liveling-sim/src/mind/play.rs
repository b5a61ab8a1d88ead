//! The step that plays a clip. The world only keeps its time, and leaves a cue for views to pose by.

use super::AimFormula;
use super::runner::{Flow, Runner};
use crate::motion::Aim;
use crate::world::{Rules, State, Trimmed, World, WorldMut};
use liveling_formula::{Expr, Occupant, Row, Tick};
use serde::{Deserialize, Serialize};

/// In place of the length of an ending, once that has begun.
const RELEASED: u64 = u64::MAX;

/// A `play` step.
pub struct Play {
    pub gesture: u16,
    pub layer: u8,
    pub target: Option<AimFormula>,
    pub mirror: Option<Expr>,
    pub speed: Option<Expr>,
    /// Either releases it.
    pub lasts: Option<Expr>,
    pub until: Option<Expr>,
}

impl Play {
    /// The slowest and the fastest that a clip plays.
    pub const SPEEDS: [f64; 2] = [0.1, 10.0];
}

/// A clip that a step has started.
#[derive(Clone, Serialize, Deserialize)]
pub struct Playing {
    pub serial: u64,
    pub gesture: u16,
    pub began: Tick,
    pub released: Option<Tick>,
    pub speed: f64,
    pub mirrored: bool,
    pub target: Option<Aim>,
}

impl Playing {
    /// Whether a step of these rules could have left it.
    pub fn fits(&self, rules: &Rules) -> bool {
        usize::from(self.gesture) < rules.clips.len()
            && (Play::SPEEDS[0]..=Play::SPEEDS[1]).contains(&self.speed)
            && !matches!(self.target, Some(Aim::Point(at)) if !at.vector().is_some_and(|at| at.is_finite()))
    }
}

/// For each row, the gesture that it plays on its layer `body`.
pub(crate) fn performances(state: &State) -> Trimmed<Option<u16>> {
    let mut performing = Trimmed::default();
    for ((id, _), playing) in state.cues.playing.iter().filter(|(key, _)| key.1 == 0) {
        performing[id.row()] = Some(playing.gesture);
    }
    performing
}

/// Puts a clip on one layer of a row's pose, or takes off the one that is there.
pub(crate) fn set_clip(world: &mut World, row: Row, layer: u8, clip: Option<Playing>) {
    if layer == 0 {
        world.performing[row] = clip.as_ref().map(|it| it.gesture);
    }
    let (key, playing) = ((world.id(row), layer), &mut world.state.cues.playing);
    match clip {
        Some(clip) => playing.insert(key, clip),
        None => playing.remove(&key),
    };
}

impl Runner<'_, WorldMut<'_>> {
    pub(super) fn play(&mut self, mark: usize, play: &Play, fresh: bool) -> Flow {
        let (now, key) = (self.world.now(), (self.world.id(self.row), play.layer));
        if fresh {
            self.start_playing(mark, play);
        }
        let [serial, due, ending] = [0, 1, 2].map(|slot| self.marks[mark + slot]);
        if ending != RELEASED {
            if now.0 < due && !play.until.as_ref().is_some_and(|until| self.scope().holds(until)) {
                return self.wait_until(if play.until.is_some() { now.next() } else { Tick(due) });
            }
            self.marks[mark + 1..][..2].copy_from_slice(&[now.0.saturating_add(ending), RELEASED]);
            let playing = self.world.state.cues.playing.get_mut(&key);
            playing
                .filter(|it| it.serial == serial)
                .into_iter()
                .for_each(|it| it.released = Some(now));
        }
        let flow = self.wait_until(Tick(self.marks[mark + 1]));
        if flow == Flow::Done {
            self.stop_playing(mark, play);
        }
        flow
    }

    fn start_playing(&mut self, mark: usize, play: &Play) {
        let (scope, began) = (self.scope(), self.world.now());
        let gesture = &self.rules.clips[usize::from(play.gesture)];
        let speed = play.speed.as_ref().map_or(1.0, |speed| scope.number(speed));
        let speed = speed.clamp(Play::SPEEDS[0], Play::SPEEDS[1]);
        // Rounded, since the sum of a clip's times is a little off what its author adds up.
        let [opening, _, ending] =
            gesture.seconds().map(|it| (f64::from(it) * 1e4).round() / 1e4 / speed);
        let over =
            if gesture.loops() { Tick::NEVER } else { began.after(opening).max(began.next()) };
        let due =
            play.lasts.as_ref().map_or(over, |lasts| over.min(began.after(scope.number(lasts))));
        let mirrored = play.mirror.as_ref().is_some_and(|mirror| scope.holds(mirror));
        let target = play.target.as_ref().and_then(|target| target.aim(&scope));

        self.world.state.cues.started += 1;
        let (serial, gesture) = (self.world.state.cues.started, play.gesture);
        let clip = Playing { serial, gesture, began, released: None, speed, mirrored, target };
        set_clip(self.world, self.row, play.layer, Some(clip));
        self.marks[mark..][..3].copy_from_slice(&[serial, due.0, Tick(0).after(ending).0]);
    }

    /// Starts a clip that was stopped so many steps ago. One that loops has the time that it had left.
    pub(super) fn replay(&mut self, mark: usize, play: &Play, delay: u64) {
        let [due, ending] = [1, 2].map(|slot| self.marks[mark + slot]);
        if ending != RELEASED {
            self.start_playing(mark, play);
            if self.rules.clips[usize::from(play.gesture)].loops() {
                self.marks[mark + 1] = due.saturating_add(delay);
            }
        }
    }

    /// Does nothing if a newer clip has taken over.
    pub(super) fn stop_playing(&mut self, mark: usize, play: &Play) {
        let key = (self.world.id(self.row), play.layer);
        let playing = &self.world.state.cues.playing;
        if playing.get(&key).is_some_and(|it| it.serial == self.marks[mark]) {
            set_clip(self.world, self.row, play.layer, None);
        }
    }
}
