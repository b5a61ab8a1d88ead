//! Shows a world's beings to the director: where to point at each, from how far, and how gladly.

use super::director::{Cast, Subject};
use super::neighbourhood::Neighbourhood;
use super::sightings::Sightings;
use crate::world::{Being, Id, World};
use glam::Vec3;

/// How far the middle of the picture may be from its subject, in framing distances.
const OFF_CENTRE: f32 = 0.2;

pub(super) struct Subjects<'a> {
    pub world: &'a World,
    pub around: &'a Neighbourhood,
    pub sightings: &'a Sightings,
    /// Whether to make room in the picture for the rest of a subject's scene.
    pub with_company: bool,
    /// The viewer's own body.
    pub own: Option<Id>,
}

impl Subjects<'_> {
    fn subject(&self, being: Being) -> Subject {
        let direction = &self.world.rules.camera;
        let is_own = self.own == Some(being.id());
        let listed = direction.activities.iter().find(|(name, _)| name == being.activity());
        let distance =
            listed.filter(|_| !is_own).map_or(direction.distance, |&(_, distance)| distance);
        let mut focus = Vec3::from(being.position());
        let company =
            being.scene().filter(|_| self.with_company).filter_map(|id| self.world.get(id));
        let offsets = company.map(|other| Vec3::from(other.position()) - focus);
        let (sum, count) =
            offsets.fold((Vec3::ZERO, 0.0f32), |(sum, n), offset| (sum + offset, n + 1.0));
        focus += (sum / count.max(1.0)).clamp_length_max(OFF_CENTRE * distance);
        if !self.world.rules.flat {
            // Things may hover, but a being's altitude is a hop, which the camera should sit out.
            let base = if being.is_thing() { self.world.altitude(being.row) } else { 0.0 };
            let at = self.world.state.motion.position[being.row];
            let base = base + self.world.floor_of(being.row) - super::staging::base(self.world, at);
            // One who walks needs to see over their own head.
            let share = if is_own { 0.85 } else { 0.55 };
            // A picture with no room for all of a body keeps its head.
            let room = 0.8 * distance * libm::tanf(direction.field_of_view / 2.0);
            let height = |tall: f32| (share * tall).max(tall - room);
            focus.y = base + self.sightings.height(being.id()).map_or(0.04 * distance, height);
        }
        let in_story = being.since_story().is_some_and(|ago| ago < direction.after_story.into());
        let interest = if in_story { 2 } else { listed.is_some().into() };
        Subject { id: being.id(), focus, distance, interest }
    }
}

impl Cast for Subjects<'_> {
    fn everyone(&self) -> impl Iterator<Item = Subject> {
        let directed = self.world.rules.camera.directed;
        let beings =
            self.around.members(self.world).filter(move |&being| directed && is_filmable(being));
        beings.map(|being| self.subject(being))
    }

    fn find(&self, id: Id) -> Option<Subject> {
        self.world.get(id).map(|being| self.subject(being))
    }
}

/// Whether it is a being with a body.
pub(super) fn is_filmable(being: Being) -> bool {
    !being.is_thing() && being.world.kind(being.row).body.is_some()
}
