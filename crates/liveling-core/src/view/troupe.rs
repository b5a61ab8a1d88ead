//! Poses the bodies that one viewer can see, and writes them into its frames.

use super::emote::{Emote, Emoter};
use super::figures::{Figure, Packed};
use super::frame::Sections;
use super::wardrobe::Outfit;
use super::{Fields, Section, Wardrobe};
use crate::body::humanoid::Landmarks;
use crate::body::{Effects, Poser, Stance};
use crate::motion::Aim;
use crate::world::{Being, Id, World};
use glam::{Affine3A, Quat, Vec2, Vec3, Vec3Swizzles};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

#[cfg(test)]
mod tests;

/// A viewer that holds more meshes than this is told to drop those out of sight.
const MESHES_HELD: usize = 600;
/// Of the landings since the last frame, only so many are worth their dust.
const LANDINGS: usize = 32;

struct Actor {
    outfit: Arc<Outfit>,
    poser: Poser,
    emoter: Emoter,
}

#[derive(Default)]
pub(super) struct Troupe {
    pub fields: Fields,
    pub effects: Effects,
    actors: BTreeMap<Id, Actor>,
    /// In place of actors, in a flat world.
    sprites: super::flat::Sprites,
    /// The world's time at the last pose.
    posed_at: f64,
    /// The meshes that the viewer has.
    sent: BTreeSet<u64>,
    pub landings: Vec<([f32; 3], f32)>,
}

fn heading(being: Being) -> f32 {
    let [east, _, south] = being.heading();
    libm::atan2f(east, south)
}

impl Troupe {
    /// Catches up with the world for those `in_sight`, and forgets all others.
    pub fn pose(&mut self, world: &World, in_sight: &[Being], eye: Vec3, wardrobe: &mut Wardrobe) {
        let seconds = (world.time() - std::mem::replace(&mut self.posed_at, world.time())) as f32;
        self.fields.advance(world, in_sight.iter().map(|being| being.id()));
        let mut before = std::mem::take(&mut self.actors);
        let (mut channels, mut layers) = (Vec::new(), Vec::new());
        for &being in in_sight {
            let Some(outfit) = wardrobe.outfit(being) else { continue };
            let known =
                before.remove(&being.id()).filter(|actor| Arc::ptr_eq(&actor.outfit, &outfit));
            let moves = known.is_none() || seconds > 0.0;
            let mut actor = known.unwrap_or_else(|| Actor {
                poser: Poser::new(&outfit.body, outfit.design.seed),
                emoter: Emoter::new(outfit.design.seed, world.time()),
                outfit,
            });
            if moves {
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
                    terrain: &|at| world.floor_height(at, floor),
                };
                actor.poser.watch_from(eye.distance(stance.position));
                let posed = |id| self.actors.get(&id).or(before.get(&id));
                let landmarks = |target| landmarks(world, (target, floor), posed, wardrobe);
                super::layers::gather(&scope, being.row, landmarks, &mut layers);
                actor.poser.set_effects(self.effects);
                actor.poser.perform(&actor.outfit.body, &stance, &layers, seconds);
                let mut emotes = world.kind(being.row).emotes.iter();
                let wanted = emotes.find(|(_, when)| scope.eval(when).truth());
                actor.emoter.advance(wanted.map(|&(emote, _)| emote), world.time());
                let landing = actor.poser.landing().filter(|_| self.landings.len() < LANDINGS);
                self.landings.extend(landing.map(|fall| (being.position(), fall)));
            }
            self.actors.insert(being.id(), actor);
        }
    }

    /// How tall a body in sight is.
    pub fn height(&self, id: Id) -> Option<f32> {
        Some(self.actors.get(&id)?.outfit.body.height)
    }

    /// The bodies of a flat world that lie between two corners.
    pub fn sprites(&mut self, world: &World, seen: [Vec2; 2], wardrobe: &mut Wardrobe) -> Vec<u8> {
        self.sprites.write(world, seen, &mut self.fields, wardrobe)
    }

    pub fn figures(&self, world: &World) -> Vec<(u64, Packed)> {
        let mut figures = Vec::new();
        for (&id, Actor { outfit, poser, .. }) in &self.actors {
            let Some(being) = world.get(id) else { continue };
            let holder = being.holder().and_then(|holder| self.actors.get(&holder));
            let position =
                holder.map_or(being.position().into(), |holder| holder.poser.socket(&outfit.body));
            let heading = heading(being.holder().and_then(|id| world.get(id)).unwrap_or(being));
            let altitude =
                position.y - world.floor_height(position.xz(), world.floor_of(being.row));
            let (mesh, rig, bones) = (outfit.hash, &outfit.body.rig, poser.bones());
            let figure =
                Figure { mesh, position, heading, altitude, rig, bones, morphs: poser.weights() };
            figures.push((id.number(), figure.pack()));
        }
        figures
    }

    pub fn emotes(&self) -> Vec<(u64, Emote, f32)> {
        let shown = |(id, actor): (&Id, &Actor)| {
            let (emote, fullness) = actor.emoter.shown(self.posed_at)?;
            Some((id.number(), emote, fullness))
        };
        self.actors.iter().filter_map(shown).collect()
    }

    /// The meshes in sight that the viewer lacks.
    pub fn new_meshes(&mut self, sections: &mut Sections) -> Vec<(String, Section)> {
        let outfits = self.actors.values().map(|actor| &actor.outfit).chain(self.sprites.outfits());
        let new = outfits.filter(|outfit| self.sent.insert(outfit.hash));
        new.map(|outfit| (format!("{:x}", outfit.hash), sections.add(outfit.mesh.clone())))
            .collect()
    }

    /// The meshes that the viewer should let go.
    pub fn spare_meshes(&mut self) -> Vec<String> {
        if self.sent.len() <= MESHES_HELD {
            return Vec::new();
        }
        let worn = self.actors.values().map(|actor| &actor.outfit).chain(self.sprites.outfits());
        let worn: BTreeSet<_> = worn.map(|outfit| outfit.hash).collect();
        self.sent
            .extract_if(.., |hash| !worn.contains(hash))
            .map(|hash| format!("{hash:x}"))
            .collect()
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
