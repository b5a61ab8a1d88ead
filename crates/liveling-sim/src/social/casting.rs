//! Finds the members for a scene: by the matchmaker's scans, or for a being that invites.

use super::{Scene, ScenePlan, ScenePlanId};
use crate::eval::Scope;
use crate::mind::activity;
use crate::motion::Aim;
use crate::motion::walkers::footing;
use crate::social::scene;
use crate::space::{nearby, occlusion};
use crate::world::{World, WorldMut, in_parallel};
use liveling_formula::{Dice, KindSet, Occupant, Row};
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

/// How many of the lead's nearest neighbours are considered.
const NEAREST: usize = 32;

/// Neighbours by squared distance.
type Neighbours = SmallVec<[(f32, Row); 2 * NEAREST]>;

/// Room for the casts that each patch proposes.
#[derive(Default)]
pub struct Casts(Vec<Proposals>);

#[derive(Default)]
struct Proposals {
    scenes: Vec<Scene>,
    /// All who are in them. It is never iterated.
    members: FxHashSet<Row>,
}

/// The search for one scene's members.
struct CastSearch<'a> {
    world: &'a World,
    id: ScenePlanId,
    plan: &'a ScenePlan,
    /// Those who have been proposed in this scan already.
    taken: &'a FxHashSet<Row>,
}

/// The matchmaker. Patches take turns, so that each step scans an even share of them.
pub(crate) fn cast(world: &mut WorldMut, Casts(proposals): &mut Casts) {
    let (rules, every) = (world.rules, world.rules.scan_every);
    // Those of one turn are side by side, as they are in memory.
    let (turn, patches) = (u128::from(world.now().0 % every), u128::from(world.land.patches));
    let [first, end] = [turn, turn + 1].map(|it| (it * patches).div_ceil(every.into()) as u32);
    let count = (end - first) as usize;
    if count == 0 {
        return;
    }
    proposals.resize_with(proposals.len().max(count), Proposals::default);
    for (plan, id) in rules.scenes.iter().zip(0..).filter(|(plan, _)| !plan.invited) {
        in_parallel(&mut proposals[..count], world.state.len(), |turn, casts| {
            scan(world, ScenePlanId(id), plan, first + turn as u32, casts);
        });
        for scene in proposals.iter_mut().flat_map(|casts| casts.scenes.drain(..)) {
            scene::begin(world, scene);
            activity::apply_requests(world);
        }
    }
}

fn scan(world: &World, id: ScenePlanId, plan: &ScenePlan, patch: u32, casts: &mut Proposals) {
    let scope = world.patch_scope(patch);
    if plan.scan_chance.as_ref().is_some_and(|chance| !scope.holds(chance)) {
        return;
    }
    // It starts from a random being, so that no id is favoured.
    let leads = || world.kind_index.among(patch, plan.roles[0].kinds);
    let start = scope.dice(id.0.into()).below(world.kind_index.count(patch, plan.roles[0].kinds));
    casts.members.clear();
    for lead in leads().skip(start).chain(leads().take(start)) {
        if let Some(cast) = (CastSearch { world, id, plan, taken: &casts.members }).around(lead) {
            casts.members.extend(cast.ids().map(Occupant::row));
            casts.scenes.push(cast);
        }
        if casts.scenes.len() >= plan.most {
            return;
        }
    }
}

/// The cast that a host gets together, if the guest accepts and the rest can be found.
pub(crate) fn cast_invited(
    world: &World,
    id: ScenePlanId,
    host: Row,
    guest: Option<Row>,
) -> Option<Scene> {
    let (plan, taken) = (&world.rules.scenes[id.index()], &FxHashSet::default());
    let call = CastSearch { world, id, plan, taken };
    let scene = call.open(host)?;
    call.fill(scene, guest, &call.neighbours(host))
}

impl CastSearch<'_> {
    /// The first cast led by this being whose chance comes up.
    fn around(&self, lead: Row) -> Option<Scene> {
        let scene = self.open(lead)?;
        let neighbours = self.neighbours(lead);
        let Some(chance) = &self.plan.chance else { return self.fill(scene, None, &neighbours) };
        let lucky = |scene: &Scene| {
            // Keyed by the members in any order, so a cast gets one roll whoever leads it.
            let key = scene.ids().fold(0, |key, id| key ^ Dice::new(id.number()).bits());
            let dice = Some(self.world.dice().with(self.world.now().0).with(key));
            Scope { dice, scene: Some(scene), ..self.world.scope(lead) }.holds(chance)
        };
        let alone = Some(None).filter(|_| scene.is_cast(self.plan));
        let seconds = neighbours.iter().map(|&(_, second)| Some(second)).chain(alone);
        seconds.filter_map(|second| self.fill(scene.clone(), second, &neighbours)).find(lucky)
    }

    fn open(&self, lead: Row) -> Option<Scene> {
        if !self.is_available(lead, 0) {
            return None;
        }
        let scene = Scene::led_by(self.id, self.world.id(lead));
        let scope = Scope { scene: Some(&scene), ..self.world.scope(lead) };
        self.plan.roles[0]
            .condition
            .as_ref()
            .is_none_or(|condition| scope.holds(condition))
            .then_some(scene)
    }

    fn is_available(&self, row: Row, role: usize) -> bool {
        let (world, role) = (self.world, &self.plan.roles[role]);
        // One who invites from an activity has its task in hand, so is never kept by that.
        (scene::is_rested(world, row) || (role.during_cooldown && world.scene_of(row).is_none()))
            && scene::is_interruptible(world, row)
            && world.is(row, role.kinds)
            && !self.taken.contains(&row)
    }

    fn apart(&self, lead: Row) -> Option<[f32; 2]> {
        let scope = self.world.scope(lead);
        self.plan
            .apart
            .as_ref()
            .map(|apart| apart.each_ref().map(|end| scope.eval(end).single().max(0.0)))
    }

    fn neighbours(&self, lead: Row) -> Neighbours {
        let (world, mut found) = (self.world, Neighbours::new());
        let nearest = |found: &mut Neighbours| {
            found
                .sort_unstable_by(|one, other| one.0.total_cmp(&other.0).then(one.1.cmp(&other.1)));
            found.truncate(NEAREST);
        };
        let kinds = self.plan.roles.iter().fold(KindSet::EMPTY, |kinds, role| kinds | role.kinds);
        let add = |found: &mut Neighbours, row: Row, apart: f32| {
            if row != lead && world.scene_of(row).is_none() {
                if found.len() == found.inline_size() {
                    nearest(found);
                }
                found.push((apart, row));
            }
        };
        let point = |row: Row| footing::rough_point(world, row, world.state.motion.position[row]);
        let mut has_enough = |ring: &[Row], reach: f32| {
            ring.iter()
                .for_each(|&it| add(&mut found, it, point(it).distance_squared(point(lead))));
            nearest(&mut found);
            found.get(NEAREST - 1).is_some_and(|furthest| furthest.0 <= reach)
        };
        let (range, group) =
            (self.apart(lead).map(|it| it[1]), (world.state.rows.patch[lead], kinds));
        if range.is_some() || !nearby::outward(world, group, point(lead).at, &mut has_enough) {
            found.clear();
            nearby::around(world, lead, kinds, range, |row, apart| add(&mut found, row, apart));
        }
        nearest(&mut found);
        found
    }

    /// Adds `second`, then the nearest who fit: first as many as each role needs, then as it takes.
    fn fill(
        &self,
        mut scene: Scene,
        second: Option<Row>,
        neighbours: &Neighbours,
    ) -> Option<Scene> {
        let roles = &self.plan.roles;
        let apart = self.apart(scene.members[0].id.row());
        let mut enlist = |row: Row, needed_only: bool| {
            let role = (0..roles.len()).find(|&role| {
                let wanted = if needed_only { roles[role].least } else { roles[role].most };
                scene.playing(role as u8).count() < wanted
                    && self.fits(&mut scene, row, role, apart)
            });
            role.inspect(|&role| scene.add(self.world.id(row), role)).is_some()
        };
        if second.is_some_and(|second| !enlist(second, true) && !enlist(second, false)) {
            return None;
        }
        for needed_only in [true, false] {
            for &(_, row) in neighbours {
                enlist(row, needed_only);
            }
        }
        scene.is_cast(self.plan).then_some(scene)
    }

    fn fits(&self, scene: &mut Scene, row: Row, index: usize, apart: Option<[f32; 2]>) -> bool {
        let (world, role) = (self.world, &self.plan.roles[index]);
        let point = |row: Row| footing::rough_point(world, row, world.state.motion.position[row]);
        let spaced = |other: Row| {
            let distance = point(row).distance(point(other));
            other != row && apart.is_none_or(|[least, most]| (least..=most).contains(&distance))
        };
        if !(self.is_available(row, index) && scene.ids().all(|id| spaced(id.row()))) {
            return false;
        }
        // Its conditions see it in the role.
        scene.add(world.id(row), index);
        let scope = Scope { scene: Some(scene), ..world.scope(row) };
        let willing =
            role.condition.iter().chain(&role.accept).all(|condition| scope.holds(condition));
        scene.members.pop();
        // A scene with no `apart` may call its members from anywhere that they can come from.
        let can_meet = |other: Row| {
            occlusion::is_clear_between(world, row, other)
                || apart.is_none()
                    && world.scope(row).reaches(row, Aim::Being(world.id(other)), 0.0)
        };
        willing && scene.ids().all(|id| can_meet(id.row()))
    }
}
