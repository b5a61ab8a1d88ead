//! The bodies that one viewer can see, and what it has been sent of them.

use crate::figures::Held;
use crate::flat::Sprites;
use crate::mesh_cache::CachedBody;
use crate::{
    DrawnModel, Emote, Fields, Footfall, MeshCache, MeshModels, Observed, ObservedBeing, Section,
    Sections,
};
use glam::{Vec2, Vec3};
use liveling_anim::Effects;
use liveling_formula::Id;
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

/// Each with its hash in hexadecimal, by which the viewer knows it.
type ByHash<T> = Vec<(String, T)>;

#[derive(Default)]
pub(super) struct VisibleBodies {
    pub effects: Effects,
    /// Those in sight whose bodies are built.
    seen: BTreeMap<Id, Arc<CachedBody>>,
    /// The world's time when they were last looked at.
    seen_at: f64,
    held: Held,
    /// In a flat world, these stand in for all of the above.
    sprites: Sprites,
    sprite_fields: Fields,
    /// The meshes that the viewer has, with their sizes.
    sent: BTreeMap<u64, usize>,
    /// The hashes of the files that it has, which it keeps.
    sent_files: BTreeSet<u64>,
    /// Whether the last frame had no room for some mesh.
    pub owes_meshes: bool,
    pub landings: Vec<([f32; 3], f32)>,
    pub footfalls: Vec<Footfall>,
}

impl VisibleBodies {
    /// Has those `in_sight` posed, and forgets all others.
    pub fn look(
        &mut self,
        world: Observed,
        in_sight: &[ObservedBeing],
        eye: Vec3,
        mesh_cache: &mut MeshCache,
    ) {
        let is_new = std::mem::replace(&mut self.seen_at, world.time()) != world.time();
        mesh_cache.with_poses(self.effects, |pose_cache, mesh_cache| {
            pose_cache.pose(world, in_sight, eye, mesh_cache);
            self.seen.clear();
            for (being, posed_body) in
                in_sight.iter().filter_map(|it| Some((it, pose_cache.posed_body(it.id())?)))
            {
                self.seen.insert(being.id(), posed_body.cached.clone());
                let landing = posed_body.poser.landing().filter(|_| is_new);
                self.landings.extend(landing.map(|fall| (being.position(), fall)));
                let is_heard = |fall: &&Footfall| is_new && eye.distance(fall.at.into()) < EARSHOT;
                self.footfalls.extend(posed_body.footfalls.iter().filter(is_heard));
            }
        });
        self.landings.truncate(LANDINGS);
        self.footfalls.drain(..self.footfalls.len().saturating_sub(LANDINGS));
    }

    /// Those in sight whose bodies are built.
    pub fn ids(&self) -> impl Iterator<Item = Id> {
        self.seen.keys().copied()
    }

    /// How tall a body in sight is.
    pub fn height(&self, id: Id) -> Option<f32> {
        Some(self.seen.get(&id)?.body.height)
    }

    /// Reads the fields that live in the view.
    pub fn with_fields<T>(
        &self,
        world: Observed,
        mesh_cache: &mut MeshCache,
        read: impl FnOnce(&Fields, &mut MeshCache) -> T,
    ) -> T {
        match world.rules.flat {
            true => read(&self.sprite_fields, mesh_cache),
            false => {
                mesh_cache.with_poses(self.effects, |pose_cache, it| read(&pose_cache.fields, it))
            }
        }
    }

    /// The bodies of a flat world that lie between two corners.
    pub fn sprites(
        &mut self,
        world: Observed,
        seen: [Vec2; 2],
        mesh_cache: &mut MeshCache,
    ) -> Vec<u8> {
        self.sprites.write(world, seen, &mut self.sprite_fields, mesh_cache)
    }

    /// The bodies of a solid world.
    pub fn figures(&mut self, world: Observed, mesh_cache: &mut MeshCache) -> Vec<u8> {
        mesh_cache.with_poses(self.effects, |pose_cache, _| {
            let figure = |&id: &Id| Some((id.number(), pose_cache.figure(world.get(id)?)?));
            self.held.replace(self.seen.keys().filter_map(figure))
        })
    }

    pub fn emotes(&self, mesh_cache: &mut MeshCache) -> Vec<(u64, Emote, f32)> {
        mesh_cache.with_poses(self.effects, |pose_cache, _| {
            let shown = |&id: &Id| {
                let (emote, fullness) = pose_cache.posed_body(id)?.emoter.shown(self.seen_at)?;
                Some((id.number(), emote, fullness))
            };
            self.seen.keys().filter_map(shown).collect()
        })
    }

    /// Meshes in sight that the viewer lacks. It leaves a figure out until it has its mesh.
    pub fn new_meshes(&mut self, sections: &mut Sections) -> (ByHash<Section>, ByHash<MeshModels>) {
        let (mut meshes, mut models, mut bytes) = (Vec::new(), Vec::new(), 0);
        self.owes_meshes = false;
        // The newest come first, as a visitor's own body does.
        for cached in self.seen.values().rev().chain(self.sprites.cached_bodies()) {
            if self.sent.contains_key(&cached.hash) {
                continue;
            }
            self.owes_meshes = bytes >= MESH_BYTES_A_FRAME && !self.seen.is_empty();
            if !self.owes_meshes {
                bytes += cached.mesh.size;
                self.sent.insert(cached.hash, cached.mesh.size);
                meshes.push((format!("{:x}", cached.hash), sections.share(cached.mesh.clone())));
                models.extend(cached.models.clone().map(|it| (format!("{:x}", cached.hash), it)));
            }
        }
        (meshes, models)
    }

    /// The files of these models that the viewer lacks.
    pub fn new_files<'a>(
        &mut self,
        models: impl Iterator<Item = &'a DrawnModel>,
        sections: &mut Sections,
    ) -> ByHash<Section> {
        let new = models.filter(|model| self.sent_files.insert(model.source.hash));
        new.map(|model| (model.file.clone(), sections.add(model.source.glb.clone()))).collect()
    }

    /// The meshes that the viewer should let go.
    pub fn spare_meshes(&mut self) -> Vec<String> {
        if self.sent.len() <= MESHES_HELD.0 && self.sent.values().sum::<usize>() <= MESHES_HELD.1 {
            return Vec::new();
        }
        let worn = self.seen.values().chain(self.sprites.cached_bodies());
        let worn: BTreeSet<_> = worn.map(|cached| cached.hash).collect();
        let spare = self.sent.extract_if(.., |hash, _| !worn.contains(hash));
        spare.map(|(hash, _)| format!("{hash:x}")).collect()
    }
}
