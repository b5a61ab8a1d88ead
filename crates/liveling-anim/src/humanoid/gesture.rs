//! A clip as an author writes it: key poses in angles and places that suit any body.

use super::pose::JOINTS;
use super::{Curls, Joint};
use crate::ease::smooth;
use glam::Vec3;

/// Seconds that it takes to get into a body's own clip.
const OWN_ENTRY: f32 = 0.25;

/// One of a world's `[clips]`.
#[derive(Clone, Debug, Default)]
pub struct Gesture {
    /// What steps play it by.
    pub name: String,
    /// What plays first, what then repeats until it is released, and what follows.
    pub parts: [Vec<Key>; 3],
    /// Seconds that it takes to get back to whatever lies under it.
    pub leave: f32,
    /// The metres of ground that it takes up ahead and behind, which walkers keep off.
    pub length: [f32; 2],
    /// The same from side to side. Only the greater of the two counts.
    pub width: f32,
    /// The name of the body's own clip that it stands for. Its keys then only keep the time.
    pub own: Option<String>,
}

/// A whole pose, of which each part may be left to whatever lies under the clip.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Key {
    /// Seconds that it takes to get here.
    pub seconds: f32,
    /// How it is reached from the key before.
    pub ease: Ease,
    /// As [`Joint::turn`] takes them.
    pub angles: [Option<Vec3>; JOINTS],
    /// Where the seat goes or, with no landmark, how far the hips are moved.
    pub hips: Option<Spot>,
    /// What the front of the trunk comes up to, along the ground.
    pub front: Option<Spot>,
    /// Where the left and the right hand reach to.
    pub hands: [Option<Spot>; 2],
    /// Where the left and the right foot are put.
    pub feet: [Option<Spot>; 2],
    /// The shape of the left and the right hand.
    pub fingers: [Option<Curls>; 2],
    /// Where it looks.
    pub gaze: Option<Spot>,
}

/// The curve of the motion between two keys.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Ease {
    /// Slow at both ends.
    #[default]
    Smooth,
    /// At one speed.
    Linear,
    /// Slow at the start.
    In,
    /// Slow at the end.
    Out,
}

/// A point for something to reach.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Spot {
    /// With none, it is measured from where that thing would be anyway.
    pub from: Option<(Whose, Landmark)>,
    /// To the player's left, up and ahead. The two add up.
    pub metres: Vec3,
    /// The same in multiples of the body's height.
    pub statures: Vec3,
}

/// The body that a landmark is on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Whose {
    /// The one that plays the gesture.
    Own,
    /// The one that it is played at.
    Target,
    /// Halfway between the player's and the target's.
    Between,
    /// The camera, whatever the landmark.
    Viewer,
}

/// A place on a body that a gesture can reach for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Landmark {
    /// A hand's is its palm.
    Joint(Joint),
    /// The ground under it.
    Ground,
    /// The top of the head.
    Top,
    /// Between the eyes.
    Eyes,
    /// The surface of the chest.
    Front,
    /// The surface between the shoulder blades.
    Back,
    /// The front of the left or the right thigh, which is its top in one who sits.
    Lap(usize),
}

/// Where a clip has got to.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Moment<'a> {
    pub keys: [&'a Key; 2],
    /// Of the way from the one to the other, eased.
    pub share: f32,
    /// Seconds that were given for getting into this part of the clip.
    pub entry: f32,
    pub ending: bool,
}

fn length(keys: &[Key]) -> f32 {
    keys.iter().map(|key| key.seconds).sum()
}

impl Gesture {
    /// Seconds that its opening, one round of its loop, and its ending take.
    pub fn seconds(&self) -> [f32; 3] {
        self.parts.each_ref().map(|keys| length(keys))
    }

    /// Whether it repeats until it is stopped.
    pub fn loops(&self) -> bool {
        !self.parts[1].is_empty()
    }

    /// Whether any of its spots is on a target.
    pub fn reaches_target(&self) -> bool {
        let spots = self.parts.iter().flatten().flat_map(|key| {
            [key.hips, key.front, key.gaze].into_iter().chain(key.hands).chain(key.feet).flatten()
        });
        spots
            .filter_map(|spot| spot.from)
            .any(|(whose, _)| matches!(whose, Whose::Target | Whose::Between))
    }

    /// The moment so many seconds after its start, or after its release if it has had that.
    ///
    /// A first key, and an ending's first, is simply held until it is due. The way there depends
    /// on the pose that it finds, so that is left to the transition.
    pub(crate) fn moment(&self, elapsed: f32, released: Option<f32>) -> Option<Moment<'_>> {
        let [opening, round, ending] = &self.parts;
        let released = released.filter(|_| !ending.is_empty());
        let first =
            if released.is_some() { ending.first() } else { opening.first().or(round.first()) }?;
        let looped = elapsed - length(opening);
        let (mut from, keys, mut time) = match (released, round.last()) {
            (Some(since), _) => (first, ending, since),
            (None, Some(last)) if looped >= length(round) => (last, round, looped % length(round)),
            (None, Some(_)) if looped >= 0.0 => (opening.last().unwrap_or(first), round, looped),
            (None, _) => (first, opening, elapsed),
        };
        let entry = if self.own.is_some() { first.seconds.min(OWN_ENTRY) } else { first.seconds };
        let moment = |keys, share| Some(Moment { keys, share, entry, ending: released.is_some() });
        for key in keys {
            if time < key.seconds {
                return moment([from, key], key.ease.of(time / key.seconds));
            }
            (from, time) = (key, time - key.seconds);
        }
        moment([from, from], 1.0)
    }
}

impl Ease {
    fn of(self, share: f32) -> f32 {
        match self {
            Self::Smooth => smooth(share),
            Self::Linear => share,
            Self::In => share * share,
            Self::Out => share * (2.0 - share),
        }
    }
}

impl Key {
    /// Replaces all that it says of one joint. A seat stays until it is changed by name.
    pub fn set(&mut self, joint: Joint, angles: Option<Vec3>, spot: Option<Spot>) {
        self.angles[joint.index()] = angles;
        match joint {
            Joint::Hips => {
                self.hips = spot.or(self.hips.filter(|it| it.from.and(angles).is_some()))
            }
            Joint::LeftHand => self.hands[0] = spot,
            Joint::RightHand => self.hands[1] = spot,
            Joint::LeftFoot => self.feet[0] = spot,
            Joint::RightFoot => self.feet[1] = spot,
            _ => {}
        }
    }

    /// With left and right changed over.
    pub fn mirrored(&self) -> Self {
        let mirror = |spot: Option<Spot>| spot.map(Spot::mirrored);
        let mut angles = self.angles;
        for joint in Joint::all().take(JOINTS) {
            // A limb's angles already count outward from its own side.
            let sign =
                if joint == joint.mirrored() { Vec3::new(1.0, -1.0, -1.0) } else { Vec3::ONE };
            angles[joint.mirrored().index()] =
                self.angles[joint.index()].map(|angles| angles * sign);
        }
        let [hands, feet] = [self.hands, self.feet].map(|[left, right]| [right, left].map(mirror));
        let fingers = [self.fingers[1], self.fingers[0]];
        Self {
            angles,
            hands,
            feet,
            fingers,
            hips: mirror(self.hips),
            front: mirror(self.front),
            gaze: mirror(self.gaze),
            ..*self
        }
    }
}

impl Spot {
    /// The same place on the other side of the body.
    pub fn mirrored(self) -> Self {
        let from = self.from.map(|(whose, landmark)| match landmark {
            Landmark::Joint(joint) => (whose, Landmark::Joint(joint.mirrored())),
            Landmark::Lap(side) => (whose, Landmark::Lap(1 - side)),
            other => (whose, other),
        });
        let flip = Vec3::new(-1.0, 1.0, 1.0);
        Self { from, metres: self.metres * flip, statures: self.statures * flip }
    }
}
