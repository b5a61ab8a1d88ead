//! Shows a world's beings to the director: where to point at each, from how far, and how gladly.

use crate::director::{Cast, Subject};
use crate::neighbourhood::Neighbourhood;
use crate::visible_bodies::VisibleBodies;
use crate::{Observed, ObservedBeing};
use glam::Vec3;
use liveling_formula::Id;
use liveling_sim::motion::Aim;
use liveling_sim::motion::walkers::footing;
use liveling_sim::story::biography;

/// How far the middle of the picture may be from its subject, in framing distances.
const OFF_CENTRE: f32 = 0.2;
/// One who goes slower than so many framing distances a second stands.
const STANDS: f32 = 0.04;

pub(super) struct Subjects<'a> {
    pub world: Observed<'a>,
    pub around: &'a Neighbourhood,
    pub visible: &'a VisibleBodies,
    /// Whether to make room in the picture for the rest of a subject's scene.
    pub with_company: bool,
    /// The viewer's own body.
    pub own: Option<Id>,
}

impl Subjects<'_> {
    fn subject(&self, being: ObservedBeing) -> Subject {
        let direction = &self.world.presentation.camera;
        let is_own = self.own == Some(being.id());
        let listed =
            direction.activities.iter().find(|(name, _)| Some(&**name) == being.activity());
        let distance =
            listed.filter(|_| !is_own).map_or(direction.distance, |&(_, distance)| distance);
        let mut focus = Vec3::from(being.position());
        let company = self.company(being, distance).filter(|_| self.with_company);
        let offsets = company.map(|other| Vec3::from(other.position()) - focus);
        let (sum, count) =
            offsets.fold((Vec3::ZERO, 0.0f32), |(sum, n), offset| (sum + offset, n + 1.0));
        focus += (sum / count.max(1.0)).clamp_length_max(OFF_CENTRE * distance);
        if !self.world.rules.flat {
            // Things may hover, but a being's altitude is a hop, which the camera should sit out.
            let base = if being.is_thing() { self.world.altitude(being.row) } else { 0.0 };
            let at = self.world.state.motion.position[being.row];
            let base = base + footing::floor_of(&self.world, being.row)
                - crate::scenery::base(self.world, at);
            // One who walks needs to see over their own head.
            let share = if is_own { 0.85 } else { 0.55 };
            // A picture with no room for all of a body keeps its head.
            let room = 0.8 * distance * libm::tanf(direction.field_of_view / 2.0);
            let height = |tall: f32| (share * tall).max(tall - room);
            focus.y = base + self.visible.height(being.id()).map_or(0.04 * distance, height);
        }
        let in_story = biography::since_story(&being.world, being.row)
            .is_some_and(|ago| ago < direction.after_story.into());
        let interest = if in_story { 2 } else { listed.is_some().into() };
        let [east, _, south] = being.heading();
        Subject {
            id: being.id(),
            focus,
            distance,
            interest,
            urgency: urgency(being),
            front: libm::atan2f(east, south),
            stands: being.speed() < STANDS * distance,
        }
    }

    /// Those in its scene. A camera that keeps to an angle from one who is in none also has room for
    /// whoever it looks at, within the framing `distance`.
    fn company<'a>(
        &self,
        being: ObservedBeing<'a>,
        distance: f32,
    ) -> impl Iterator<Item = ObservedBeing<'a>> {
        let (world, places) = (being.world, &being.world.state.motion.position);
        let seen = match world.state.motion.intent[being.row].gaze {
            Some(Aim::Being(id)) if world.presentation.camera.angle.is_some() => world.get(id),
            _ => None,
        };
        let is_near =
            |other: &ObservedBeing| places[other.row].distance(places[being.row]) < distance;
        let pair = seen.filter(|other| being.scene().next().is_none() && is_near(other));
        let pair = pair.map(|other| [being, other]).into_iter().flatten();
        being.scene().filter_map(move |id| world.get(id)).chain(pair)
    }
}

impl Cast for Subjects<'_> {
    fn everyone(&self) -> impl Iterator<Item = Subject> {
        let directed = self.world.presentation.camera.directed;
        let beings =
            self.around.members(self.world).filter(move |&being| directed && is_filmable(being));
        beings.map(|being| self.subject(being))
    }

    fn find(&self, id: Id) -> Option<Subject> {
        self.world.get(id).map(|being| self.subject(being))
    }

    fn most_urgent(&self) -> f32 {
        if self.world.presentation.urgency.is_none() || !self.world.presentation.camera.directed {
            return 0.0;
        }
        self.around
            .members(self.world)
            .filter(|&it| is_filmable(it))
            .map(urgency)
            .fold(0.0, f32::max)
    }
}

fn urgency(being: ObservedBeing) -> f32 {
    let formula = being.world.presentation.urgency.as_ref();
    formula.map_or(0.0, |it| being.world.scope(being.row).eval(it).single().max(0.0))
}

/// Whether it is a being with a body.
pub(super) fn is_filmable(being: ObservedBeing) -> bool {
    !being.is_thing() && being.world.appearance(being.row).body.is_some()
}
