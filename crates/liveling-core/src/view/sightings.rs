//! The bodies that one viewer can see, and what it has been sent of them.

use super::figures::Held;
use super::wardrobe::Outfit;
use super::{Emote, Fields, Footfall, Section, Sections, Wardrobe, flat::Sprites};
use crate::body::Effects;
use crate::world::{Being, Id, World};
use glam::{Vec2, Vec3};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

/// A viewer that holds more meshes than this, or more bytes of them, drops those out of sight.
const MESHES_HELD: (usize, usize) = (600, 200 << 20);
/// A frame takes no further mesh once it has this many bytes of them, so that none takes long to make.
const MESH_BYTES_A_FRAME: usize = 2 << 20;
/// Of the landings since the last frame only so many are worth their dust, and likewise footfalls.
const LANDINGS: usize = 32;
/// A footfall further than this many metres from the camera leaves no print and makes no sound.
const EARSHOT: f32 = 25.0;

#[derive(Default)]
pub(super) struct Sightings {
    pub effects: Effects,
    /// Those in sight whose bodies are built.
    seen: BTreeMap<Id, Arc<Outfit>>,
    /// The world's time when they were last looked at.
    seen_at: f64,
    held: Held,
    /// In a flat world, these stand in for all of the above.
    sprites: Sprites,
    sprite_fields: Fields,
    /// The meshes that the viewer has, with their sizes.
    sent: BTreeMap<u64, usize>,
    /// Whether the last frame had no room for some mesh.
    pub owes_meshes: bool,
    pub landings: Vec<([f32; 3], f32)>,
    pub footfalls: Vec<Footfall>,
}

impl Sightings {
    /// Has those `in_sight` posed, and forgets all others.
    pub fn look(&mut self, world: &World, in_sight: &[Being], eye: Vec3, wardrobe: &mut Wardrobe) {
        let is_new = std::mem::replace(&mut self.seen_at, world.time()) != world.time();
        wardrobe.with_troupe(self.effects, |troupe, wardrobe| {
            troupe.pose(world, in_sight, eye, wardrobe);
            self.seen.clear();
            for (being, actor) in
                in_sight.iter().filter_map(|it| Some((it, troupe.actor(it.id())?)))
            {
                self.seen.insert(being.id(), actor.outfit.clone());
                let landing = actor.poser.landing().filter(|_| is_new);
                self.landings.extend(landing.map(|fall| (being.position(), fall)));
                let is_heard = |fall: &&Footfall| is_new && eye.distance(fall.at.into()) < EARSHOT;
                self.footfalls.extend(actor.footfalls.iter().filter(is_heard));
            }
        });
        self.landings.truncate(LANDINGS);
        self.footfalls.drain(..self.footfalls.len().saturating_sub(LANDINGS));
    }

    /// How tall a body in sight is.
    pub fn height(&self, id: Id) -> Option<f32> {
        Some(self.seen.get(&id)?.body.height)
    }

    /// Reads the fields that live in the view.
    pub fn with_fields<T>(
        &self,
        world: &World,
        wardrobe: &mut Wardrobe,
        read: impl FnOnce(&Fields, &mut Wardrobe) -> T,
    ) -> T {
        match world.rules.flat {
            true => read(&self.sprite_fields, wardrobe),
            false => wardrobe.with_troupe(self.effects, |troupe, it| read(&troupe.fields, it)),
        }
    }

    /// The bodies of a flat world that lie between two corners.
    pub fn sprites(&mut self, world: &World, seen: [Vec2; 2], wardrobe: &mut Wardrobe) -> Vec<u8> {
        self.sprites.write(world, seen, &mut self.sprite_fields, wardrobe)
    }

    /// The bodies of a solid world.
    pub fn figures(&mut self, world: &World, wardrobe: &mut Wardrobe) -> Vec<u8> {
        wardrobe.with_troupe(self.effects, |troupe, _| {
            let figure = |&id: &Id| Some((id.number(), troupe.figure(world.get(id)?)?));
            self.held.replace(self.seen.keys().filter_map(figure))
        })
    }

    pub fn emotes(&self, wardrobe: &mut Wardrobe) -> Vec<(u64, Emote, f32)> {
        wardrobe.with_troupe(self.effects, |troupe, _| {
            let shown = |&id: &Id| {
                let (emote, fullness) = troupe.actor(id)?.emoter.shown(self.seen_at)?;
                Some((id.number(), emote, fullness))
            };
            self.seen.keys().filter_map(shown).collect()
        })
    }

    /// Meshes in sight that the viewer lacks. It leaves a figure out until it has its mesh.
    pub fn new_meshes(&mut self, sections: &mut Sections) -> Vec<(String, Section)> {
        let (mut meshes, mut bytes) = (Vec::new(), 0);
        self.owes_meshes = false;
        // The newest come first, as a visitor's own body does.
        for outfit in self.seen.values().rev().chain(self.sprites.outfits()) {
            if self.sent.contains_key(&outfit.hash) {
                continue;
            }
            self.owes_meshes = bytes >= MESH_BYTES_A_FRAME && !self.seen.is_empty();
            if !self.owes_meshes {
                bytes += outfit.mesh.len();
                self.sent.insert(outfit.hash, outfit.mesh.len());
                meshes.push((format!("{:x}", outfit.hash), sections.add(outfit.mesh.clone())));
            }
        }
        meshes
    }

    /// The meshes that the viewer should let go.
    pub fn spare_meshes(&mut self) -> Vec<String> {
        if self.sent.len() <= MESHES_HELD.0 && self.sent.values().sum::<usize>() <= MESHES_HELD.1 {
            return Vec::new();
        }
        let worn = self.seen.values().chain(self.sprites.outfits());
        let worn: BTreeSet<_> = worn.map(|outfit| outfit.hash).collect();
        let spare = self.sent.extract_if(.., |hash, _| !worn.contains(hash));
        spare.map(|(hash, _)| format!("{hash:x}")).collect()
    }
}
