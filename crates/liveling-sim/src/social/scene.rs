//! A scene is an activity for several, kept outside them so that all agree that it is running.

use crate::eval::Scope;
use crate::mind::{BEGAN, ProgramId, Task, activity, reaction, resuming};
use crate::story::{TemplateId, event_log};
use crate::world::{Trimmed, World, WorldMut};
use liveling_formula::{Expr, Id, KindSet, Occupant, Row, Symbol, Tick, Value};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct ScenePlanId(pub u16);

impl ScenePlanId {
    pub fn index(self) -> usize {
        self.0.into()
    }
}

pub struct Role {
    pub kinds: KindSet,
    pub least: usize,
    pub most: usize,
    /// Asked of each candidate, with the members so far in scope.
    pub condition: Option<Expr>,
    /// Asked of an invited guest.
    pub accept: Option<Expr>,
    pub during_cooldown: bool,
    pub program: ProgramId,
}

pub struct ScenePlan {
    pub symbol: Symbol,
    /// Whether a being's `invite` step starts it, and not the matchmaker.
    pub invited: bool,
    /// The one who leads the casting plays the first.
    pub roles: Vec<Role>,
    /// The least and greatest distance between any two members.
    pub apart: Option<[Expr; 2]>,
    /// Rolled once a scan for each patch.
    pub scan_chance: Option<Expr>,
    /// Rolled for each cast that could be made.
    pub chance: Option<Expr>,
    /// How many may start in one scan of one patch.
    pub most: usize,
    /// The first values of the names that its members share.
    pub shared: Vec<Expr>,
    pub lasts: Option<Expr>,
    pub cooldown: Expr,
    pub template: Option<TemplateId>,
    pub refusal: Option<TemplateId>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Member {
    pub id: Id,
    pub role: u8,
    /// How many `meet` steps it has come to, and when it came to the last.
    pub meetings: (u32, Tick),
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Scene {
    pub plan: ScenePlanId,
    pub began: Tick,
    pub ends: Tick,
    pub members: SmallVec<[Member; 6]>,
    pub shared: SmallVec<[Value; 4]>,
}

impl Scene {
    /// One that has not begun, with only its lead.
    pub(super) fn led_by(plan: ScenePlanId, lead: Id) -> Self {
        let (members, shared) = (SmallVec::new(), SmallVec::new());
        let mut scene = Self { plan, began: Tick::NEVER, ends: Tick::NEVER, members, shared };
        scene.add(lead, 0);
        scene
    }

    pub(super) fn add(&mut self, id: Id, role: usize) {
        self.members.push(Member { id, role: role as u8, meetings: (0, Tick(0)) });
    }

    pub fn ids(&self) -> impl Iterator<Item = Id> {
        self.members.iter().map(|member| member.id)
    }

    pub fn playing(&self, role: u8) -> impl Iterator<Item = Id> {
        self.members.iter().filter(move |member| member.role == role).map(|member| member.id)
    }

    pub fn shared(&self, slot: u16) -> Option<Value> {
        self.shared.get(usize::from(slot)).copied()
    }

    pub fn is_cast(&self, plan: &ScenePlan) -> bool {
        plan.roles.iter().zip(0..).all(|(role, index)| self.playing(index).count() >= role.least)
    }
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct RunningScenes {
    /// Which of the scenes each row is in.
    pub place: Trimmed<Option<u32>>,
    /// When each row's cooldown ends.
    pub rested: Trimmed<Tick>,
    pub scenes: Vec<Option<Scene>>,
    pub vacant: Vec<u32>,
}

impl RunningScenes {
    pub fn clear(&mut self, row: Row) {
        self.place.clear(row);
        self.rested.clear(row);
    }

    fn scene_mut(&mut self, row: Row) -> Option<&mut Scene> {
        self.scenes[self.place[row]? as usize].as_mut()
    }
}

pub(crate) fn is_free(world: &World, row: Row) -> bool {
    is_rested(world, row) && is_interruptible(world, row)
}

/// Whether a row is in no scene, and past the cooldown of its last.
pub(super) fn is_rested(world: &World, row: Row) -> bool {
    world.state.company.place[row].is_none() && world.state.company.rested[row] <= world.now()
}

pub(super) fn is_interruptible(world: &World, row: Row) -> bool {
    let activity = || world.state.minds.task[row].as_ref().and_then(|task| task.activity);
    // Its name nearly always tells, and is quicker to get at.
    !world.rules.is_firm[world.state.minds.doing[row].index()]
        || activity().is_none_or(|id| world.rules.activities[id.index()].interruptible)
}

/// Breaks into what each member is doing. All of them start in the next step. Does nothing if
/// one of them has meanwhile left the world or joined another scene.
pub(crate) fn begin(world: &mut WorldMut, mut scene: Scene) {
    if !scene.ids().all(|id| world.row(id).is_some_and(|row| world.scene_of(row).is_none())) {
        return;
    }
    let rules = world.rules;
    let (plan, lead) = (&rules.scenes[scene.plan.index()], scene.members[0].id.row());
    scene.ids().for_each(|id| resuming::set_aside(world, id.row()));
    scene.began = world.now().next();
    for formula in &plan.shared {
        let value = Scope { scene: Some(&scene), ..world.scope(lead) }.eval(formula);
        scene.shared.push(value);
    }
    if let Some(lasts) = &plan.lasts {
        scene.ends =
            scene.began.after(Scope { scene: Some(&scene), ..world.scope(lead) }.number(lasts));
    }

    let company = &mut world.state.company;
    let place = company.vacant.pop().unwrap_or(company.scenes.len() as u32);
    let members = scene.members.clone();
    Row(place).clear(&mut company.scenes, Some(scene));
    for member in &members {
        world.state.company.place[member.id.row()] = Some(place);
        take_role(world, member.id.row(), plan, member.role);
    }
    let mut who: SmallVec<[Id; 8]> = members.iter().map(|member| member.id).collect();
    event_log::record(world, plan.symbol, &who, plan.template, &[]);
    // It is each member's own event, with another as the second party.
    for index in 0..who.len() {
        who.swap(0, index);
        reaction::notify(world, plan.symbol, &who, world.now());
        reaction::notify(world, BEGAN, &who, world.now());
    }
}

fn take_role(world: &mut WorldMut, row: Row, plan: &ScenePlan, role: u8) {
    let program = plan.roles[usize::from(role)].program;
    let task = Task::new(program, &world.rules.programs[program.index()], &[]);
    activity::assign(world, row, task, plan.symbol, world.now().next());
}

/// Each starts the other's steps from the top, if both are of a kind that can.
pub(crate) fn swap_roles(world: &mut WorldMut, one: Id, other: Id) {
    let rules = world.rules;
    let Some(scene) = world.row(one).and_then(|row| world.scene_of(row)) else { return };
    let plan = &rules.scenes[scene.plan.index()];
    let role = |id| scene.members.iter().find(|member| member.id == id).map(|member| member.role);
    let Some(roles) = role(one).zip(role(other)) else { return };
    let changes = [(one, roles.1), (other, roles.0)];
    if !changes.iter().all(|(id, role)| world.is(id.row(), plan.roles[usize::from(*role)].kinds)) {
        return;
    }
    changes.iter().for_each(|(id, _)| activity::end_task(world, id.row()));
    for (id, role) in changes {
        let members =
            world.state.company.scene_mut(id.row()).into_iter().flat_map(|s| &mut s.members);
        members.filter(|member| member.id == id).for_each(|member| member.role = role);
        take_role(world, id.row(), plan, role);
    }
}

pub(crate) fn share(world: &mut World, row: Row, slot: u16, value: Value) {
    if let Some(scene) = world.state.company.scene_mut(row) {
        scene.shared[usize::from(slot)] = value;
    }
}

pub(crate) fn come_to_meeting(world: &mut World, row: Row) {
    let (id, now) = (world.id(row), world.now());
    let mut members = world.state.company.scene_mut(row).into_iter().flat_map(|it| &mut it.members);
    if let Some(own) = members.find(|member| member.id == id) {
        own.meetings = (own.meetings.0.saturating_add(1), now);
    }
}

/// Whether everyone who is still playing had come to this member's meeting before this step.
pub(crate) fn has_met(world: &World, row: Row) -> bool {
    let (id, now) = (world.id(row), world.now());
    let Some(scene) = world.scene_of(row) else { return true };
    let Some(own) = scene.members.iter().find(|member| member.id == id) else { return true };
    let count = own.meetings.0;
    scene.members.iter().all(|member| {
        let done = member.id != id && world.state.minds.task[member.id.row()].is_none();
        done || member.meetings.0 > count || (member.meetings.0 == count && member.meetings.1 < now)
    })
}

/// Lets one member go, whose task has ended. The scene goes on if it still has its cast.
pub(crate) fn leave(world: &mut WorldMut, row: Row) {
    let Some(place) = world.state.company.place[row] else { return };
    release(world, row);
    let Some(scene) = &mut world.readable.state.company.scenes[place as usize] else { return };
    scene.members.retain(|member| member.id.row() != row);
    let goes_on = scene.is_cast(&world.rules.scenes[scene.plan.index()]);
    match scene.members.first().map(|member| member.id.row()) {
        Some(other) if goes_on => end_if_finished(world, other),
        _ => close(world, place),
    }
}

pub(crate) fn end_if_finished(world: &mut WorldMut, row: Row) {
    let is_done = |row: Row| world.state.minds.task[row].is_none();
    if is_done(row) && world.scene_of(row).is_some_and(|it| it.ids().all(|id| is_done(id.row()))) {
        end(world, row);
    }
}

pub(crate) fn end(world: &mut WorldMut, row: Row) {
    if let Some(place) = world.state.company.place[row] {
        close(world, place);
    }
}

fn close(world: &mut WorldMut, place: u32) {
    let scene = world.state.company.scenes[place as usize].iter();
    let rows: SmallVec<[Row; 8]> = scene.flat_map(Scene::ids).map(Id::row).collect();
    rows.iter().for_each(|&row| activity::end_task(world, row));
    rows.iter().for_each(|&row| release(world, row));
    world.state.company.scenes[place as usize] = None;
    world.state.company.vacant.push(place);
}

/// Starts a member's cooldown.
fn release(world: &mut WorldMut, row: Row) {
    let scene = world.scene_of(row);
    let cooldown = scene.map(|scene| &world.rules.scenes[scene.plan.index()].cooldown);
    let seconds =
        cooldown.map_or(0.0, |cooldown| Scope { scene, ..world.scope(row) }.number(cooldown));
    (world.state.company.rested[row], world.state.company.place[row]) =
        (world.now().after(seconds), None);
}
