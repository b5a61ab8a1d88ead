//! Chooses whom the camera films and moves it there, until the viewer takes it over.

mod framing;

pub(super) use framing::{Outlook, Sight};

use framing::Framing;
use glam::Vec3;
use liveling_anim::{Spring, Tuning};
use liveling_formula::{Dice, Id};
use serde::{Deserialize, Serialize};
use std::f32::consts::{PI, TAU};

/// Where a camera stands, seen from the point that it looks at.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Orbit {
    /// The point in the middle of the picture. In a solid world its y is above the ground there.
    pub target: [f32; 3],
    /// Radians anticlockwise from above. At 0 the camera is south of its target.
    pub yaw: f32,
    /// Radians above the horizon.
    pub pitch: f32,
    /// From the camera to its target. In a flat world, the height that the picture covers.
    pub distance: f32,
}

impl Orbit {
    /// The unit vector from the target to the camera.
    pub fn back(&self) -> Vec3 {
        let ((east, south), (up, level)) = (libm::sincosf(self.yaw), libm::sincosf(self.pitch));
        Vec3::new(east * level, up, south * level)
    }
}

/// How a world wants to be filmed: its `[camera]` table.
#[derive(Clone, Debug, PartialEq)]
pub struct CameraRules {
    /// Whether the director picks subjects. If not, the camera rests on the whole ground.
    pub directed: bool,
    /// The activities worth filming, each with its framing distance.
    pub activities: Vec<(String, f32)>,
    /// The framing distance for any other activity.
    pub distance: f32,
    /// The shortest and longest shot, in seconds.
    pub hold: [f32; 2],
    /// Seconds for which those in a story come before anyone else.
    pub after_story: f32,
    /// Radians round from the front of one who stands, to either side.
    pub angle: Option<f32>,
    /// Radians a second.
    pub circling: f32,
    /// Seconds without input until the director takes the camera back.
    pub returns_after: f32,
    /// Radians above the horizon.
    pub pitch: f32,
    /// Radians from the top of the picture to the bottom.
    pub field_of_view: f32,
}

impl Default for CameraRules {
    fn default() -> Self {
        Self {
            directed: true,
            activities: Vec::new(),
            distance: 8.0,
            hold: [10.0, 15.0],
            after_story: 15.0,
            angle: None,
            circling: 0.0,
            returns_after: 30.0,
            pitch: 23f32.to_radians(),
            field_of_view: 30f32.to_radians(),
        }
    }
}

/// Who moves the camera.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum Operator {
    /// The director.
    Director,
    /// The viewer.
    Viewer,
    /// The viewer, around a being that the camera follows.
    Follower,
    /// The viewer, around a body of their own. The director never takes it back.
    Visitor,
}

/// A being, as the director sees it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Subject {
    pub id: Id,
    /// Where to point the camera.
    pub focus: Vec3,
    /// How far away to stand.
    pub distance: f32,
    /// The director picks among those with the highest.
    pub interest: u8,
    /// It comes before interest, and does not wait for a shot to end.
    pub urgency: f32,
    /// The yaw from which it is seen from the front.
    pub front: f32,
    pub stands: bool,
}

/// Those whom the director may film.
pub(super) trait Cast {
    fn everyone(&self) -> impl Iterator<Item = Subject>;
    fn find(&self, id: Id) -> Option<Subject>;
    /// The urgency of whoever has most.
    fn most_urgent(&self) -> f32;
}

/// Keeps a runner within about a metre of the middle, and hides its small turns.
const TRACKING: Tuning = Tuning { frequency: 0.9, damping: 1.0, response: 0.0 };
/// One who walks their own body must see it answer at once.
const CLOSE_TRACKING: Tuning = Tuning { frequency: 2.6, damping: 1.0, response: 0.0 };
/// Slow enough that a hop does not shake the picture.
const EASING: Tuning = Tuning { frequency: 0.35, damping: 1.0, response: 0.0 };
/// A move longer than this many framing distances would be a blur, so it is a cut.
const LONGEST_GLIDE: f32 = 8.0;
/// Likewise for what is urgent, which would be over before the camera came.
const LONGEST_URGENT_GLIDE: f32 = 0.5;
/// In a world with an `angle` it glides only to someone who is in the picture already.
const LONGEST_COMPOSED_GLIDE: f32 = 0.3;

/// The move from where the camera was to a new subject.
#[derive(Clone, Copy, Debug)]
struct Glide {
    /// From the subject to where the camera pointed.
    offset: Vec3,
    seconds: f32,
    elapsed: f32,
}

#[derive(Clone, Debug)]
pub(super) struct Director {
    direction: CameraRules,
    /// Where the camera opens, and rests when there is nobody to film.
    pub home: Orbit,
    dice: Dice,
    operator: Operator,
    subject: Option<Id>,
    /// Seconds until the director next picks.
    wait: f32,
    /// The most urgent that the subject has been in this shot.
    urgency: f32,
    /// Whether the viewer has set the angle and distance since the subject last changed.
    framed_by_viewer: bool,
    glide: Option<Glide>,
    target: [Spring; 3],
    yaw: f32,
    framing: Framing,
    pitch: Spring,
    distance: Spring,
    cuts: u32,
    /// For a viewer who asks for reduced motion: no circling, and cuts in place of glides.
    pub calm: bool,
}

impl Director {
    pub fn new(direction: CameraRules, home: Orbit, dice: Dice) -> Self {
        Self {
            direction,
            home,
            dice,
            operator: Operator::Director,
            subject: None,
            wait: 0.0,
            urgency: 0.0,
            framed_by_viewer: false,
            glide: None,
            target: home.target.map(Spring::at),
            yaw: home.yaw,
            framing: Framing::USUAL,
            pitch: Spring::at(home.pitch),
            distance: Spring::at(home.distance),
            cuts: 0,
            calm: false,
        }
    }

    /// Goes on with the shot of a director of the same world, unless that had other directions.
    pub fn relieve(&mut self, other: Self) {
        if self.direction == other.direction {
            *self = Self { home: self.home, ..other };
        }
    }

    pub fn orbit(&self) -> Orbit {
        let target = self.target.map(|axis| axis.value);
        Orbit { target, yaw: self.yaw, pitch: self.pitch.value, distance: self.distance.value }
    }

    pub fn operator(&self) -> Operator {
        self.operator
    }

    pub fn subject(&self) -> Option<Id> {
        self.subject
    }

    /// How often the camera has jumped. Orbits on two sides of a jump must not be blended.
    pub fn cuts(&self) -> u32 {
        self.cuts
    }

    /// The viewer sets the camera. If they were following someone, only a pan ends that.
    pub fn take(&mut self, orbit: Orbit, pans: bool) {
        if self.operator != Operator::Visitor && (pans || self.operator != Operator::Follower) {
            (self.operator, self.subject, self.glide) = (Operator::Viewer, None, None);
            self.target = orbit.target.map(Spring::at);
        }
        (self.yaw, self.framing) = (orbit.yaw, Framing::USUAL);
        (self.pitch, self.distance) = (Spring::at(orbit.pitch), Spring::at(orbit.distance));
        (self.framed_by_viewer, self.wait) = (true, self.direction.returns_after);
    }

    /// The viewer picks the subject, who stays that until the viewer lets go.
    pub fn follow(&mut self, subject: Subject) {
        self.film(Some(subject), LONGEST_GLIDE);
        self.operator = Operator::Follower;
    }

    /// The viewer stops following. The camera stays where it is until the director is due back.
    pub fn let_go(&mut self) {
        if self.operator == Operator::Follower {
            self.take(self.orbit(), true);
        }
    }

    /// Cuts to behind the viewer's own body, which faces away from `yaw`, and stays with it.
    pub fn accompany(&mut self, subject: Subject, yaw: f32) {
        self.cut(subject.focus, subject.distance);
        (self.operator, self.subject, self.yaw) = (Operator::Visitor, Some(subject.id), yaw);
    }

    /// Picks a subject now, at random among the most urgent and then the most interesting.
    pub fn direct(&mut self, cast: &impl Cast) {
        let (mut chosen, mut best, mut equals) = (None::<Subject>, None, 0.0);
        for subject in cast.everyone() {
            // It does not leave one urgent thing for another that is no more so.
            let stays = subject.urgency > 0.0 && Some(subject.id) == self.subject;
            let rank = (subject.urgency, stays, subject.interest);
            match best.and_then(|best| rank.partial_cmp(&best)) {
                Some(std::cmp::Ordering::Less) => continue,
                Some(std::cmp::Ordering::Equal) => equals += 1.0,
                _ => equals = 1.0,
            }
            if self.roll() * equals < 1.0 {
                (chosen, best) = (Some(subject), Some(rank));
            }
        }
        self.urgency = chosen.map_or(0.0, |chosen| chosen.urgency);
        self.film(chosen, if self.urgency > 0.0 { LONGEST_URGENT_GLIDE } else { LONGEST_GLIDE });
        let [shortest, longest] = self.direction.hold;
        self.wait = shortest + (longest - shortest) * self.roll() as f32;
        self.operator = Operator::Director;
    }

    /// Lets `seconds` of the viewer's time pass in a running world.
    pub fn advance(&mut self, cast: &impl Cast, seconds: f32) {
        self.wait -= seconds;
        let is_due =
            self.wait <= 0.0 && matches!(self.operator, Operator::Director | Operator::Viewer);
        let is_gone = self.subject.is_some_and(|id| cast.find(id).is_none());
        if is_due || is_gone || self.is_called_away(cast) {
            self.direct(cast);
        }
        let circles = self.operator == Operator::Director && !self.calm;
        let turn =
            self.framing.advance(seconds) + self.direction.circling * seconds * f32::from(circles);
        self.yaw = (self.yaw + turn).rem_euclid(TAU);
        self.settle(cast, seconds);
    }

    /// Moves toward the present subject and no more, as in a paused world.
    pub fn settle(&mut self, cast: &impl Cast, seconds: f32) {
        if self.operator == Operator::Viewer {
            return;
        }
        let (mut focus, mut distance) = self.aim(self.subject.and_then(|id| cast.find(id)));
        if let Some(glide) = &mut self.glide {
            glide.elapsed += seconds;
            let share = (glide.elapsed / glide.seconds).min(1.0);
            // Standing back on the way keeps the ground from rushing past.
            distance += 0.35 * glide.offset.length() * libm::sinf(PI * share);
            focus += glide.offset * (1.0 - share * share * (3.0 - 2.0 * share));
            self.glide.take_if(|_| share == 1.0);
        }
        let level = if self.operator == Operator::Visitor { CLOSE_TRACKING } else { TRACKING };
        for (axis, tuning) in [level, EASING, level].into_iter().enumerate() {
            self.target[axis].advance(tuning, focus[axis], seconds);
        }
        if !self.framed_by_viewer {
            self.pitch.advance(EASING, self.lifted(&self.framing), seconds);
            self.distance.advance(EASING, distance * self.framing.nearness, seconds);
        }
    }

    /// Whether someone is more urgent than the subject has been at any time in this shot.
    fn is_called_away(&mut self, cast: &impl Cast) -> bool {
        if self.operator != Operator::Director {
            return false;
        }
        let subject = self.subject.and_then(|id| cast.find(id));
        self.urgency = subject.map_or(0.0, |subject| subject.urgency).max(self.urgency);
        cast.most_urgent() > self.urgency
    }

    fn aim(&self, subject: Option<Subject>) -> (Vec3, f32) {
        let home = (self.home.target.into(), self.home.distance);
        subject.map_or(home, |subject| (subject.focus, subject.distance))
    }

    fn film(&mut self, subject: Option<Subject>, longest_glide: f32) {
        (self.subject, self.framed_by_viewer) = (subject.map(|subject| subject.id), false);
        let (focus, distance) = self.aim(subject);
        let offset = Vec3::from(self.orbit().target) - focus;
        let reach = offset.length() / distance.max(self.distance.value);
        self.glide = Some(Glide { offset, seconds: 0.8 + 2.0 * reach.sqrt(), elapsed: 0.0 });
        (self.framing.lift, self.framing.nearness) = (0.0, 1.0);
        let is_composed = self.direction.angle.is_some() && subject.is_some();
        if self.calm || reach > if is_composed { LONGEST_COMPOSED_GLIDE } else { longest_glide } {
            self.cut(focus, distance);
        }
    }

    fn cut(&mut self, focus: Vec3, distance: f32) {
        self.target = focus.to_array().map(Spring::at);
        (self.pitch, self.distance) = (Spring::at(self.direction.pitch), Spring::at(distance));
        (self.glide, self.framing, self.cuts) =
            (None, Framing::AFTER_CUT, self.cuts.wrapping_add(1));
    }

    /// A number from 0 up to 1.
    fn roll(&mut self) -> f64 {
        self.dice = self.dice.with(1);
        self.dice.unit()
    }
}

#[cfg(test)]
mod tests;
