//! Poses the bodies that anyone can see: each once in a step, however many viewers watch it.

use crate::emote::Emoter;
use crate::figures::{Figure, Packed};
use crate::footfalls::{Feet, Footfall};
use crate::mesh_cache::CachedBody;
use crate::{Fields, MeshCache, Observed, ObservedBeing};
use glam::{Affine3A, Quat, Vec2, Vec3, Vec3Swizzles};
use liveling_anim::humanoid::Landmarks;
use liveling_anim::{Effects, Poser, Stance};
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

impl PoseCache {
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
        let before = self.looked_at.replace(now);
        if before != Some(now) {
            self.bodies.retain(|_, posed_body| Some(posed_body.posed_at) == before);
        }
        let is_new = |being: &&ObservedBeing| !self.bodies.contains_key(&being.id());
        let new = in_sight.iter().filter(is_new).filter(|it| mesh_cache.cached(**it).is_some());
        let new: Vec<_> = new.map(|being| being.id()).collect();
        if before != Some(now) || !new.is_empty() {
            self.fields.advance(world, self.bodies.keys().copied().chain(new));
        }
        let (mut channels, mut layers) = (Vec::new(), Vec::new());
        for &being in in_sight {
            let Some(cached) = mesh_cache.cached(being) else { continue };
            let away = eye.xz().distance(world.state.motion.position[being.row]);
            let fits = |posed_body: &PosedBody| Arc::ptr_eq(&posed_body.cached, &cached);
            if let Some(posed_body) =
                self.bodies.get_mut(&being.id()).filter(|it| fits(it) && it.posed_at == now)
            {
                posed_body.watched_from = posed_body.watched_from.min(away);
                continue;
            }
            let mut posed_body =
                self.bodies.remove(&being.id()).filter(fits).unwrap_or_else(|| PosedBody {
                    poser: Poser::new(&cached.body, cached.design.seed),
                    emoter: Emoter::new(cached.design.seed, now),
                    feet: Feet::default(),
                    footfalls: Vec::new(),
                    posed_at: now,
                    watched_from: away,
                    packed: None,
                    cached,
                });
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
            posed_body
                .poser
                .watch_from(std::mem::replace(&mut posed_body.watched_from, away).min(away));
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
            posed_body.poser.perform(&posed_body.cached.body, &stance, &layers, seconds);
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

    /// Where a posed body's origin is, and its turn about +y. A load is in its holder's grasp.
    pub fn placement(&self, being: ObservedBeing) -> Option<(Vec3, f32)> {
        let body = &self.bodies.get(&being.id())?.cached.body;
        if let Some(door) = &being.world.kind(being.row).door
            && being.holder().is_none()
        {
            // A door turns about the hinge at its right-hand end.
            let turn = doors::swing(&being.world, being.row) * -FRAC_PI_2;
            let turn = turn.signum() * FRAC_PI_2 * libm::sinf(turn.abs());
            let to_middle = |turn: f32| {
                Quat::from_rotation_y(heading(being) + turn) * Vec3::X * door.width / 2.0
            };
            return Some((
                Vec3::from(being.position()) - to_middle(0.0) + to_middle(turn),
                heading(being) + turn,
            ));
        }
        let holder = being.holder().and_then(|holder| self.bodies.get(&holder));
        let position = holder.map_or(being.position().into(), |holder| holder.poser.socket(body));
        Some((
            position,
            heading(being.holder().and_then(|id| being.world.get(id)).unwrap_or(being)),
        ))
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
        let (position, heading) = self.placement(being)?;
        let altitude = position.y
            - footing::floor_beside(
                &world,
                being.row,
                position.xz(),
                footing::floor_of(&world, being.row),
            );
        let (mesh, rig, bones) = (cached.hash, &cached.body.rig, poser.bones());
        let packed =
            Figure { mesh, position, heading, altitude, rig, bones, morphs: poser.weights() }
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
        None => mesh_cache.cached(other).map(|it| Landmarks::around(&it.body)).unwrap_or_default(),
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
