//! Poses the bodies that anyone can see: each once in a step, however many viewers watch it.

use crate::emote::Emoter;
use crate::figures::{Packed, PosedBeing};
use crate::footfalls::{Feet, Footfall};
use crate::mesh_cache::CachedBody;
use crate::surroundings::Neighbours;
use crate::{Fields, GripPlan, MeshCache, Observed, ObservedBeing};
use glam::{Affine3A, Quat, Vec2, Vec3, Vec3Swizzles};
use liveling_anim::humanoid::Landmarks;
use liveling_anim::{Effects, Grip, Poser, Solid, Stance, Surroundings};
use liveling_formula::Id;
use liveling_formula::Point;
use liveling_sim::motion::Aim;
use liveling_sim::motion::doors;
use liveling_sim::motion::walkers::footing;
use liveling_sim::space::hills;
use std::collections::BTreeMap;
use std::f32::consts::FRAC_PI_2;
use std::sync::Arc;

pub(super) struct PosedBody {
    pub cached: Arc<CachedBody>,
    pub poser: Poser,
    pub emoter: Emoter,
    /// In the world's space. It has none while it is far from every camera.
    pub solids: Vec<Solid>,
    /// How far they reach from its upright axis.
    pub reach: f32,
    /// The hold on it, once it has been carried.
    grip: Option<Grip>,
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

/// Further than so many metres from a camera, nobody sees whether one body touches another.
const CONTACT: f32 = 25.0;
/// A pose that is so many seconds old says nothing of where a body is now.
const STALE: f64 = 0.3;

#[derive(Default)]
pub(super) struct PoseCache {
    pub fields: Fields,
    pub effects: Effects,
    bodies: BTreeMap<Id, PosedBody>,
    /// The world's time when anyone last looked.
    looked_at: Option<f64>,
}

fn heading(being: ObservedBeing) -> f32 {
    let [east, _, south] = being.heading();
    libm::atan2f(east, south)
}

/// Where the origin of what nobody carries is, and its turn about +y.
fn standing(being: ObservedBeing) -> (Vec3, f32) {
    let (at, facing) = (Vec3::from(being.position()), heading(being));
    let Some(door) = &being.world.kind(being.row).door else { return (at, facing) };
    // A door turns about the hinge at its right-hand end.
    let turn = doors::swing(&being.world, being.row) * -FRAC_PI_2;
    let turn = turn.signum() * FRAC_PI_2 * libm::sinf(turn.abs());
    let to_middle = |turn: f32| Quat::from_rotation_y(facing + turn) * Vec3::X * door.width / 2.0;
    (at - to_middle(0.0) + to_middle(turn), facing + turn)
}

impl PosedBody {
    fn new(cached: Arc<CachedBody>, now: f64, watched_from: f32) -> Self {
        Self {
            poser: Poser::new(&cached.body, cached.design.seed),
            emoter: Emoter::new(cached.design.seed, now),
            solids: Vec::new(),
            reach: 0.0,
            grip: None,
            feet: Feet::default(),
            footfalls: Vec::new(),
            posed_at: now,
            watched_from,
            packed: None,
            cached,
        }
    }

    /// Works out what others need of its new pose: its grip, and its solids if it `is_near` a camera.
    fn take_up_room(&mut self, being: ObservedBeing, is_near: bool) {
        let body = &self.cached.body;
        if being.holder().is_some() {
            let GripPlan { at, handle } = being.world.appearance(being.row).grip;
            self.grip.get_or_insert_with(|| Grip::on(body, at, handle));
        }
        self.solids.clear();
        if is_near {
            let (at, heading) = standing(being);
            let turn = Quat::from_rotation_y(heading);
            self.solids.extend(self.poser.solids(body).map(|it| it.moved(turn, at)));
            let reach = |it: &Solid| it.centre.xz().distance(at.xz()) + it.bound();
            self.reach = self.solids.iter().map(reach).fold(0.0, f32::max);
        }
    }
}

impl PoseCache {
    pub fn forget_the_departed(&mut self, world: Observed) {
        self.bodies.retain(|&id, _| world.get(id).is_some());
    }

    /// Forgets those whom nobody saw in the last step, and moves on the fields of the rest.
    fn catch_up(
        &mut self,
        world: Observed,
        in_sight: &[ObservedBeing],
        mesh_cache: &mut MeshCache,
    ) {
        let now = world.time();
        // No pose leads back to an earlier one, as after a rollback.
        let before = self.looked_at.replace(now).filter(|&before| before <= now);
        if before != Some(now) {
            self.bodies.retain(|_, posed_body| Some(posed_body.posed_at) == before);
        }
        let is_new = |being: &&ObservedBeing| !self.bodies.contains_key(&being.id());
        let new = in_sight.iter().filter(is_new).filter(|it| mesh_cache.cached(**it).is_some());
        let new: Vec<_> = new.map(|being| being.id()).collect();
        if before != Some(now) || !new.is_empty() {
            self.fields.advance(world, self.bodies.keys().copied().chain(new));
        }
    }

    /// Catches up with the world for those `in_sight` of an `eye`. One that nobody has had in sight
    /// for a step is forgotten.
    pub fn pose(
        &mut self,
        world: Observed,
        in_sight: &[ObservedBeing],
        eye: Vec3,
        mesh_cache: &mut MeshCache,
    ) {
        let now = world.time();
        self.catch_up(world, in_sight, mesh_cache);
        let (mut channels, mut layers, mut solids) = (Vec::new(), Vec::new(), Vec::new());
        let neighbours = Neighbours::new(
            in_sight.iter().filter_map(|&it| Some((it, self.bodies.get(&it.id())?))),
        );
        // A seat must have moved before whoever sits on it does.
        let [things, beings] =
            [true, false].map(|thing| in_sight.iter().filter(move |it| it.is_thing() == thing));
        for &being in things.chain(beings) {
            let Some(cached) = mesh_cache.cached(being) else { continue };
            let away = eye.xz().distance(world.state.motion.position[being.row]);
            let fits = |posed_body: &PosedBody| Arc::ptr_eq(&posed_body.cached, &cached);
            if let Some(posed_body) =
                self.bodies.get_mut(&being.id()).filter(|it| fits(it) && it.posed_at == now)
            {
                posed_body.watched_from = posed_body.watched_from.min(away);
                continue;
            }
            let known = self.bodies.remove(&being.id()).filter(fits);
            let mut posed_body = known.unwrap_or_else(|| PosedBody::new(cached, now, away));
            let seconds = (now - std::mem::replace(&mut posed_body.posed_at, now)) as f32;
            let scope = self.fields.scope(world, being.row);
            let fields = world.appearance(being.row).body.iter().flat_map(|body| &body.channels);
            let value = |field| scope.field(being.row, field).single();
            channels.clear();
            channels.extend(fields.map(|field| field.map_or(0.0, value)));
            let floor = footing::floor_of(&world, being.row);
            let stance = Stance {
                position: being.position().into(),
                heading: heading(being),
                velocity: being.velocity().into(),
                altitude: world.altitude(being.row),
                gaze: gaze(being, mesh_cache),
                channels: &channels,
                terrain: &|at| footing::floor_beside(&world, being.row, at, floor),
            };
            let nearest = std::mem::replace(&mut posed_body.watched_from, away).min(away);
            let (body, is_near) =
                (&posed_body.cached.body, nearest < CONTACT + posed_body.cached.body.radius);
            posed_body.poser.watch_from(nearest);
            let posed = |id| self.bodies.get(&id);
            let landmarks = |target| landmarks(world, (target, floor), posed, mesh_cache);
            crate::layers::gather(
                &scope,
                (being.row, &world.appearance(being.row).pose),
                eye,
                landmarks,
                &mut layers,
            );
            posed_body.poser.set_effects(self.effects);
            posed_body
                .poser
                .set_mouth(being.speech().map_or(0.0, |it| crate::bubbles::mouth(it, now)));
            solids.clear();
            if let Some(humanoid) =
                body.humanoid.as_ref().filter(|_| is_near && self.effects.reaching)
            {
                let acts = layers.iter().flatten().any(|layer| layer.weight > 0.0)
                    || !posed_body.poser.is_settled();
                let lately = |id| posed(id).filter(|it| now - it.posed_at < STALE);
                neighbours.gather(
                    (stance.position, stance.heading),
                    (humanoid.stature, acts),
                    lately,
                    &mut solids,
                );
            }
            let held = world.state.hands.holding[being.row];
            let load = held.and_then(|id| self.bodies.get(&id)?.grip);
            posed_body.poser.perform(
                body,
                &stance,
                &layers,
                Surroundings { solids: &solids, load },
                seconds,
            );
            posed_body.take_up_room(being, is_near);
            let mut emotes = world.appearance(being.row).emotes.iter();
            let wanted = emotes.find(|(_, when)| scope.eval(when).truth());
            posed_body.emoter.advance(wanted.map(|&(emote, _)| emote), world.time());
            posed_body.footfalls.clear();
            if world.presentation.look.footfalls {
                posed_body.feet.advance(
                    &posed_body.cached.body,
                    posed_body.poser.bones(),
                    &stance,
                    &mut posed_body.footfalls,
                );
            }
            posed_body.packed = None;
            self.bodies.insert(being.id(), posed_body);
        }
    }

    pub fn posed_body(&self, id: Id) -> Option<&PosedBody> {
        self.bodies.get(&id)
    }

    /// Where a posed body's origin is, its turn about +y, and any turn within that. A load is in its
    /// holder's grasp.
    pub fn placement(&self, being: ObservedBeing) -> Option<(Vec3, f32, Quat)> {
        let grip = self.bodies.get(&being.id())?.grip;
        let holder = being.holder().and_then(|id| being.world.get(id).zip(self.bodies.get(&id)));
        let Some(((holder, posed_body), grip)) = holder.zip(grip) else {
            let (at, facing) = standing(being);
            return Some((at, facing, Quat::IDENTITY));
        };
        let (_, turn, at) = posed_body.poser.socket(grip).to_scale_rotation_translation();
        Some((at, heading(holder), Quat::from_rotation_y(-heading(holder)) * turn))
    }

    /// A posed body, as it is sent.
    pub fn figure(&mut self, being: ObservedBeing) -> Option<Packed> {
        let (world, PosedBody { cached, poser, packed, .. }) =
            (being.world, self.bodies.get(&being.id())?);
        let place = [world.state.motion.position[being.row], world.heading(being.row)];
        if let Some((_, packed)) =
            packed.as_ref().filter(|it| it.0 == place && being.holder().is_none())
        {
            return Some(packed.clone());
        }
        let (position, heading, tilt) = self.placement(being)?;
        let altitude = position.y
            - footing::floor_beside(
                &world,
                being.row,
                position.xz(),
                footing::floor_of(&world, being.row),
            );
        let (mesh, rig, bones) = (cached.hash, &cached.body.rig, poser.bones());
        let packed = PosedBeing {
            mesh,
            position,
            heading,
            tilt,
            altitude,
            rig,
            bones,
            morphs: poser.weights(),
        }
        .pack();
        self.bodies.get_mut(&being.id())?.packed = Some((place, packed.clone()));
        Some(packed)
    }
}

/// The points of a clip's target, in the world's space. A point lies on the nearest to a `floor`.
/// One that is in sight has them as it was
/// last posed, but where it is now.
fn landmarks<'a>(
    world: Observed,
    (target, floor): (Aim, f32),
    posed: impl Fn(Id) -> Option<&'a PosedBody>,
    mesh_cache: &mut MeshCache,
) -> Option<Landmarks> {
    let other = match target {
        Aim::Being(id) => world.get(id)?,
        Aim::Point(point) => {
            let Point { at, height } = point.point()?;
            let ground = Vec3::new(
                at.x,
                height.unwrap_or_else(|| hills::floor_height(&world, at, floor)),
                at.y,
            );
            return Some(Landmarks::default().moved(Affine3A::from_translation(ground)));
        }
    };
    let own = match posed(other.id()) {
        Some(posed_body) => posed_body.poser.landmarks(&posed_body.cached.body),
        None => mesh_cache.cached(other).map(|it| it.landmarks).unwrap_or_default(),
    };
    let facing = Quat::from_rotation_y(heading(other));
    Some(own.moved(Affine3A::from_rotation_translation(facing, other.position().into())))
}

/// The point that a being looks at: another's eyes, or a place on the ground.
fn gaze(being: ObservedBeing, mesh_cache: &mut MeshCache) -> Option<Vec3> {
    match being.world.state.motion.intent[being.row].gaze? {
        Aim::Point(point) => {
            let Point { at, height } = point.point()?;
            let floor = || {
                hills::floor_height(&being.world, at, footing::floor_of(&being.world, being.row))
            };
            Some(Vec3::new(at.x, height.unwrap_or_else(floor), at.y))
        }
        Aim::Being(id) => {
            let other = being.world.get(id)?;
            let eyes = mesh_cache.cached(other).map_or(0.0, |cached| cached.body.eye_height);
            Some(Vec3::from(other.position()) + Vec3::Y * eyes)
        }
    }
}
