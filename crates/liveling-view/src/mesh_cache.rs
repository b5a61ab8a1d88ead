//! Builds each body and stretch of scenery when it is first seen, and keeps it for all viewers.

use crate::frame::{Deflate, Shared};
use crate::pose_cache::PoseCache;
use crate::{MeshModels, Observed, ObservedBeing, SceneryModel, scenery};
use glam::Vec3;
use liveling_anim::Poser;
use liveling_anim::humanoid::Landmarks;
use liveling_anim::{Body, Effects, Mesh, Sprite, mesh_hash};
use liveling_formula::{Colour, Id, Value};
use liveling_recipes::{BodyMaker, Design};
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock, mpsc};

/// Past this many bodies, those that nobody has asked for lately are let go.
const ROOM: usize = 1000;
/// Steps until a body is compared with its design again, which may read fields that change.
const RECHECK: u64 = 30;
/// The most bodies built for one frame, so that a crowd coming into sight does not stop the world.
const BUILDS_A_FRAME: u32 = 6;

/// A built body, and what is known of it.
pub(super) struct CachedBody {
    pub design: Design,
    pub body: Body,
    /// Those of the body as it stands, for whoever reaches for it while it is not posed.
    pub landmarks: Landmarks,
    pub mesh: Arc<Shared>,
    pub models: Option<MeshModels>,
    /// Of both.
    pub hash: u64,
    /// The colour that it mostly shows from above.
    pub colour: Colour,
}

impl CachedBody {
    fn build(
        maker: &dyn BodyMaker,
        design: Design,
        flat: bool,
        deflate: Option<Deflate>,
    ) -> Arc<Self> {
        let mut body = maker.make(&design);
        let mesh = match flat {
            true => body.sprite.as_ref().map_or(Vec::new(), |it| it.to_bytes(body.radius)),
            false => body.mesh.to_bytes(),
        };
        let colour = body.sprite.as_ref().map_or_else(|| main_colour(&body.mesh), Sprite::colour);
        let models = MeshModels::of(&body.mesh).filter(|_| !flat);
        let hash = mesh_hash(&mesh)
            ^ models
                .as_ref()
                .and_then(|it| serde_json::to_vec(it).ok())
                .map_or(0, |it| mesh_hash(&it));
        if deflate.is_some() {
            // Only what draws the mesh reads these, and that is elsewhere.
            body.mesh.morphs.iter_mut().for_each(|morph| morph.shifts.clear());
        }
        body.mesh.shrink_to_fit();
        Arc::new(Self {
            landmarks: Poser::new(&body, 0).landmarks(&body),
            design,
            body,
            mesh: Shared::new(mesh, deflate),
            models,
            hash,
            colour,
        })
    }
}

/// Takes jobs to a thread of the host's, which must run every one.
pub type MeshBuilder = mpsc::Sender<Box<dyn FnOnce() + Send>>;

/// The encoded meshes of generated scenery, and the models that stand among them.
type BuiltScenery = (Arc<Shared>, Vec<SceneryModel>);

/// The bodies, poses and scenery of one world.
pub struct MeshCache {
    /// If there is one, meshes are built there, and a being is left out of frames until it has its own.
    pub mesh_builder: Option<MeshBuilder>,
    /// A host whose viewers are across a network has one, for large meshes and the scenery.
    pub deflate: Option<Deflate>,
    /// What the mesh builder is building, or has built since it was last asked for.
    ordered: FxHashMap<Id, Arc<OnceLock<Arc<CachedBody>>>>,
    maker: &'static dyn BodyMaker,
    /// With the step at which each was last found to fit.
    cached_bodies: FxHashMap<Id, (Arc<CachedBody>, u64)>,
    /// The bodies that a host has given, in place of their kinds'.
    given: FxHashMap<Id, Arc<CachedBody>>,
    /// By kind: the one sprite of a kind whose design is constant.
    uniforms: FxHashMap<usize, Arc<CachedBody>>,
    /// A flat world's scenery, by piece and copy.
    pieces: FxHashMap<[usize; 2], Arc<CachedBody>>,
    /// The last that was built, with its patch.
    scenery: Option<(u32, BuiltScenery)>,
    /// Whether the last frame used up its builds, or there has been none.
    pub(super) was_spent: bool,
    builds_left: u32,
    /// The dials as they were last seen, and the step until which a turn of one keeps bodies checked.
    dials: (Vec<Value>, u64),
    /// One for each choice of effects that a viewer has made.
    pose_caches: Vec<PoseCache>,
}

impl MeshCache {
    /// An empty one, which builds with `maker`.
    pub fn new(maker: &'static dyn BodyMaker) -> Self {
        Self {
            mesh_builder: None,
            deflate: None,
            ordered: FxHashMap::default(),
            maker,
            cached_bodies: FxHashMap::default(),
            given: FxHashMap::default(),
            uniforms: FxHashMap::default(),
            pieces: FxHashMap::default(),
            scenery: None,
            builds_left: BUILDS_A_FRAME,
            was_spent: true,
            dials: Default::default(),
            pose_caches: Vec::new(),
        }
    }

    /// Lends the poses that all viewers with these effects share.
    pub(super) fn with_poses<T>(
        &mut self,
        effects: Effects,
        work: impl FnOnce(&mut PoseCache, &mut Self) -> T,
    ) -> T {
        let known = self.pose_caches.iter().position(|pose_cache| pose_cache.effects == effects);
        let mut pose_cache =
            known.map(|index| self.pose_caches.swap_remove(index)).unwrap_or_default();
        pose_cache.effects = effects;
        let outcome = work(&mut pose_cache, self);
        self.pose_caches.push(pose_cache);
        outcome
    }

    /// Gives a being this body, or else its own again.
    pub(super) fn give(&mut self, id: Id, design: Option<Design>) {
        match design {
            Some(design) => {
                self.given.insert(id, CachedBody::build(self.maker, design, false, self.deflate))
            }
            None => self.given.remove(&id),
        };
    }

    pub(super) fn is_given(&self, id: Id) -> bool {
        self.given.contains_key(&id)
    }

    /// Lets go of the bodies and poses of those who have left the world.
    pub fn forget_the_departed(&mut self, world: Observed) {
        self.cached_bodies.retain(|&id, _| world.get(id).is_some());
        self.ordered.retain(|&id, _| world.get(id).is_some());
        self.pose_caches.iter_mut().for_each(|pose_cache| pose_cache.forget_the_departed(world));
    }

    /// Starts the next frame's allowance, and says whether the last was used up.
    pub(super) fn renew(&mut self) -> bool {
        self.was_spent = std::mem::replace(&mut self.builds_left, BUILDS_A_FRAME) == 0;
        self.was_spent
    }

    /// Nothing if the being has no body, or if that must wait for another frame.
    pub(super) fn cached(&mut self, being: ObservedBeing) -> Option<Arc<CachedBody>> {
        let kind = being.world.state.rows.kind[being.row].index();
        if let Some(fixed) = self.given.get(&being.id()).or(self.uniforms.get(&kind)) {
            return Some(fixed.clone());
        }
        let (id, now) = (being.id(), being.world.steps());
        if self.dials.0 != being.world.state.dials {
            self.dials = (being.world.state.dials.clone(), now + RECHECK);
        }
        let is_settled = now >= self.dials.1;
        if let Some((cached, checked)) = self.cached_bodies.get_mut(&id)
            && (is_settled && now < *checked + RECHECK || being.design()? == cached.design)
        {
            *checked = if now < *checked + RECHECK { *checked } else { now };
            return Some(cached.clone());
        }
        being.world.appearance(being.row).body.as_ref()?;
        if let Some(cached) = self.build(being) {
            self.forget_the_departed(being.world);
            if self.cached_bodies.len() >= ROOM {
                self.cached_bodies.retain(|_, (_, checked)| now <= *checked + 2 * RECHECK);
            }
            let plan = being.world.appearance(being.row).body.as_ref()?;
            if plan.style.is_some() && plan.settings.iter().all(|it| it.1.is_constant()) {
                self.uniforms.insert(kind, cached.clone());
            }
            self.cached_bodies.insert(id, (cached, now));
        }
        self.cached_bodies.get(&id).map(|(cached, _)| cached.clone())
    }

    /// A new cached body, if one can be had in this frame.
    fn build(&mut self, being: ObservedBeing) -> Option<Arc<CachedBody>> {
        let (world, maker, deflate) = (being.world, self.maker, self.deflate);
        if let Some(order) = self.ordered.get(&being.id()) {
            let cached =
                if self.mesh_builder.is_some() { order.get()? } else { order.wait() }.clone();
            self.ordered.remove(&being.id());
            return Some(cached);
        }
        self.builds_left = self.builds_left.checked_sub(1)?;
        let design = being.design()?;
        let Some(mesh_builder) = self.mesh_builder.as_ref().filter(|_| !world.rules.flat) else {
            return Some(CachedBody::build(maker, design, world.rules.flat, deflate));
        };
        let order = Arc::new(OnceLock::new());
        // An order for someone who has gone by the time that its turn comes is skipped.
        let wanted = Arc::downgrade(&order);
        let job = move || {
            _ = wanted.upgrade().map(|it| it.set(CachedBody::build(maker, design, false, deflate)))
        };
        mesh_builder.send(Box::new(job)).ok()?;
        self.ordered.insert(being.id(), order);
        None
    }

    /// One sprite of a flat world's scenery, which is designed only once.
    pub(super) fn piece(
        &mut self,
        key: [usize; 2],
        design: impl Fn() -> Design,
    ) -> Arc<CachedBody> {
        self.pieces
            .entry(key)
            .or_insert_with(|| CachedBody::build(self.maker, design(), true, self.deflate))
            .clone()
    }

    /// The main colour of a being, as `#rrggbb`.
    pub(super) fn colour(&mut self, being: ObservedBeing) -> Option<String> {
        Some(crate::SpriteStyle::tinted(being, self.cached(being)?.colour).to_string())
    }

    /// The bytes of the ground of a patch and of those around it, and the artists' files there.
    pub(super) fn scenery(&mut self, world: Observed, patch: u32) -> BuiltScenery {
        self.scenery.take_if(|(built, _)| *built != patch);
        self.scenery
            .get_or_insert_with(|| {
                let (bytes, models) = scenery::scenery(self.maker, world, patch);
                (patch, (Shared::new(bytes, self.deflate), models))
            })
            .1
            .clone()
    }
}

/// The mean of the like colours that cover most of a mesh from above.
fn main_colour(mesh: &Mesh) -> Colour {
    let mut families = BTreeMap::<[u8; 3], (f32, Vec3)>::new();
    for corners in &mesh.triangles {
        let [a, b, c] = corners.map(|corner| mesh.vertices[corner as usize]);
        let area = (b.position - a.position).cross(c.position - a.position).y.max(1e-9);
        let family = families.entry(a.colour.0.map(|part| part / 48)).or_default();
        *family = (family.0 + area, family.1 + area * Vec3::from(a.colour.unit()));
    }
    let widest = families.into_values().max_by(|one, other| one.0.total_cmp(&other.0));
    widest.map_or(Colour::default(), |(area, sum)| Colour::from_unit((sum / area).into()))
}
