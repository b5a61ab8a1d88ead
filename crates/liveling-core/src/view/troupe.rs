//! Poses the bodies that anyone can see: each once in a step, however many viewers watch it.

use super::emote::Emoter;
use super::figures::{Figure, Packed};
use super::footfalls::{Feet, Footfall};
use super::wardrobe::Outfit;
use super::{Fields, Wardrobe};
use crate::body::humanoid::Landmarks;
use crate::body::{Effects, Poser, Stance};
use crate::motion::Aim;
use crate::world::{Being, Id, World};
use glam::{Affine3A, Quat, Vec2, Vec3, Vec3Swizzles};
use std::collections::BTreeMap;
use std::sync::Arc;

#[cfg(test)]
mod tests;

pub(super) struct Actor {
    pub outfit: Arc<Outfit>,
    pub poser: Poser,
    pub emoter: Emoter,
    feet: Feet,
    /// Those of its last pose.
    pub footfalls: Vec<Footfall>,
    /// The world's time at that pose.
    posed_at: f64,
    /// How far it is from the nearest camera that has looked at it since.
    watched_from: f32,
    /// That pose as it is sent, with where it stood and faced, which an input can change in a pause.
    packed: Option<([Vec2; 2], Packed)>,
}

#[derive(Default)]
pub(super) struct Troupe {
    pub fields: Fields,
    pub effects: Effects,
    actors: BTreeMap<Id, Actor>,
    /// The world's time when anyone last looked.
    looked_at: Option<f64>,
}

fn heading(being: Being) -> f32 {
    let [east, _, south] = being.heading();
    libm::atan2f(east, south)
}

impl Troupe {
    /// Catches up with the world for those `in_sight` of an `eye`. One that nobody has had in sight
    /// for a step is forgotten.
    pub fn pose(&mut self, world: &World, in_sight: &[Being], eye: Vec3, wardrobe: &mut Wardrobe) {
        let now = world.time();
        let before = self.looked_at.replace(now);
        if before != Some(now) {
            self.actors.retain(|_, actor| Some(actor.posed_at) == before);
        }
        let is_new = |being: &&Being| !self.actors.contains_key(&being.id());
        let new = in_sight.iter().filter(is_new).filter(|it| wardrobe.outfit(**it).is_some());
        let new: Vec<_> = new.map(|being| being.id()).collect();
        if before != Some(now) || !new.is_empty() {
            self.fields.advance(world, self.actors.keys().copied().chain(new));
        }
        let (mut channels, mut layers) = (Vec::new(), Vec::new());
        for &being in in_sight {
            let Some(outfit) = wardrobe.outfit(being) else { continue };
            let away = eye.xz().distance(world.state.motion.position[being.row]);
            let fits = |actor: &Actor| Arc::ptr_eq(&actor.outfit, &outfit);
            if let Some(actor) =
                self.actors.get_mut(&being.id()).filter(|it| fits(it) && it.posed_at == now)
            {
                actor.watched_from = actor.watched_from.min(away);
                continue;
            }
            let mut actor = self.actors.remove(&being.id()).filter(fits).unwrap_or_else(|| Actor {
                poser: Poser::new(&outfit.body, outfit.design.seed),
                emoter: Emoter::new(outfit.design.seed, now),
                feet: Feet::default(),
                footfalls: Vec::new(),
                posed_at: now,
                watched_from: away,
                packed: None,
                outfit,
            });
            let seconds = (now - std::mem::replace(&mut actor.posed_at, now)) as f32;
            let scope = self.fields.scope(world, being.row);
            let fields = world.kind(being.row).body.iter().flat_map(|body| &body.channels);
            let value = |field| scope.field(being.row, field).single();
            channels.clear();
            channels.extend(fields.map(|field| field.map_or(0.0, value)));
            let floor = world.floor_of(being.row);
            let stance = Stance {
                position: being.position().into(),
                heading: heading(being),
                velocity: being.velocity().into(),
                altitude: world.altitude(being.row),
                gaze: gaze(being, wardrobe),
                channels: &channels,
                terrain: &|at| world.floor_beside(being.row, at, floor),
            };
            actor.poser.watch_from(std::mem::replace(&mut actor.watched_from, away).min(away));
            let posed = |id| self.actors.get(&id);
            let landmarks = |target| landmarks(world, (target, floor), posed, wardrobe);
            super::layers::gather(&scope, being.row, eye, landmarks, &mut layers);
            actor.poser.set_effects(self.effects);
            actor.poser.perform(&actor.outfit.body, &stance, &layers, seconds);
            let mut emotes = world.kind(being.row).emotes.iter();
            let wanted = emotes.find(|(_, when)| scope.eval(when).truth());
            actor.emoter.advance(wanted.map(|&(emote, _)| emote), world.time());
            actor.footfalls.clear();
            if world.rules.look.footfalls {
                actor.feet.advance(
                    &actor.outfit.body,
                    actor.poser.bones(),
                    &stance,
                    &mut actor.footfalls,
                );
            }
            actor.packed = None;
            self.actors.insert(being.id(), actor);
        }
    }

    pub fn actor(&self, id: Id) -> Option<&Actor> {
        self.actors.get(&id)
    }

    /// Where a posed body's origin is, and its turn about +y. A load is in its holder's grasp.
    pub fn placement(&self, being: Being) -> Option<(Vec3, f32)> {
        let body = &self.actors.get(&being.id())?.outfit.body;
        let holder = being.holder().and_then(|holder| self.actors.get(&holder));
        let position = holder.map_or(being.position().into(), |holder| holder.poser.socket(body));
        Some((
            position,
            heading(being.holder().and_then(|id| being.world.get(id)).unwrap_or(being)),
        ))
    }

    /// A posed body, as it is sent.
    pub fn figure(&mut self, being: Being) -> Option<Packed> {
        let (world, Actor { outfit, poser, packed, .. }) =
            (being.world, self.actors.get(&being.id())?);
        let place = [world.state.motion.position[being.row], world.heading(being.row)];
        if let Some((_, packed)) =
            packed.as_ref().filter(|it| it.0 == place && being.holder().is_none())
        {
            return Some(packed.clone());
        }
        let (position, heading) = self.placement(being)?;
        let altitude =
            position.y - world.floor_beside(being.row, position.xz(), world.floor_of(being.row));
        let (mesh, rig, bones) = (outfit.hash, &outfit.body.rig, poser.bones());
        let packed =
            Figure { mesh, position, heading, altitude, rig, bones, morphs: poser.weights() }
                .pack();
        self.actors.get_mut(&being.id())?.packed = Some((place, packed.clone()));
        Some(packed)
    }
}

/// The points of a clip's target, in the world's space. A point lies on the nearest to a `floor`.
/// One that is in sight has them as it was
/// last posed, but where it is now.
fn landmarks<'a>(
    world: &World,
    (target, floor): (Aim, f32),
    posed: impl Fn(Id) -> Option<&'a Actor>,
    wardrobe: &mut Wardrobe,
) -> Option<Landmarks> {
    let other = match target {
        Aim::Being(id) => world.get(id)?,
        Aim::Point(at) => {
            let ground = Vec3::new(at.x, world.floor_height(at, floor), at.y);
            return Some(Landmarks::default().moved(Affine3A::from_translation(ground)));
        }
    };
    let own = match posed(other.id()) {
        Some(actor) => actor.poser.landmarks(&actor.outfit.body),
        None => wardrobe.outfit(other).map(|it| Landmarks::around(&it.body)).unwrap_or_default(),
    };
    let facing = Quat::from_rotation_y(heading(other));
    Some(own.moved(Affine3A::from_rotation_translation(facing, other.position().into())))
}

/// The point that a being looks at: another's eyes, or a place on the ground.
fn gaze(being: Being, wardrobe: &mut Wardrobe) -> Option<Vec3> {
    match being.world.state.motion.intent[being.row].gaze? {
        Aim::Point(at) => {
            let floor = being.world.floor_height(at, being.world.floor_of(being.row));
            Some(Vec3::new(at.x, floor, at.y))
        }
        Aim::Being(id) => {
            let other = being.world.get(id)?;
            let eyes = wardrobe.outfit(other).map_or(0.0, |outfit| outfit.body.eye_height);
            Some(Vec3::from(other.position()) + Vec3::Y * eyes)
        }
    }
}
