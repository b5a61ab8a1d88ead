//! A scene is an activity for several, kept outside them so that all agree that it is running.

use crate::formula::{Expr, Scope, Symbol, Value};
use crate::mind::{BEGAN, ProgramId, Task};
use crate::story::TellingId;
use crate::world::{Id, KindSet, Row, Tick, World};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct ScenePlanId(pub u16);

impl ScenePlanId {
    pub fn index(self) -> usize {
        self.0.into()
    }
}

pub(crate) struct Role {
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

pub(crate) struct ScenePlan {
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
    pub telling: Option<TellingId>,
    pub refusal: Option<TellingId>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Member {
    pub id: Id,
    pub role: u8,
    /// How many `meet` steps it has come to, and when it came to the last.
    pub meetings: (u32, Tick),
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Scene {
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

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Company {
    /// Which of the scenes each row is in.
    pub place: Vec<Option<u32>>,
    /// When each row's cooldown ends.
    pub rested: Vec<Tick>,
    pub scenes: Vec<Option<Scene>>,
    pub vacant: Vec<u32>,
}

impl Company {
    pub fn clear(&mut self, row: Row) {
        row.clear(&mut self.place, None);
        row.clear(&mut self.rested, Tick(0));
    }

    fn scene_mut(&mut self, row: Row) -> Option<&mut Scene> {
        self.scenes[self.place[row]? as usize].as_mut()
    }
}

impl World {
    pub(crate) fn scene_of(&self, row: Row) -> Option<&Scene> {
        let company = &self.state.company;
        company.scenes[company.place[row]? as usize].as_ref()
    }

    pub(crate) fn is_free(&self, row: Row) -> bool {
        self.state.company.place[row].is_none() && self.state.company.rested[row] <= self.now()
    }

    /// Breaks into what each member is doing. All of them start in the next step. Does nothing if
    /// one of them has meanwhile left the world or joined another scene.
    pub(crate) fn begin_scene(&mut self, mut scene: Scene) {
        if !scene.ids().all(|id| self.row(id).is_some_and(|row| self.scene_of(row).is_none())) {
            return;
        }
        let rules = self.rules.clone();
        let (plan, lead) = (&rules.scenes[scene.plan.index()], scene.members[0].id.row());
        scene.ids().for_each(|id| self.end_task(id.row()));
        scene.began = self.now().next();
        for formula in &plan.shared {
            let value = Scope { scene: Some(&scene), ..self.scope(lead) }.eval(formula);
            scene.shared.push(value);
        }
        if let Some(lasts) = &plan.lasts {
            scene.ends =
                scene.began.after(Scope { scene: Some(&scene), ..self.scope(lead) }.number(lasts));
        }

        let company = &mut self.state.company;
        let place = company.vacant.pop().unwrap_or(company.scenes.len() as u32);
        let members = scene.members.clone();
        Row(place).clear(&mut company.scenes, Some(scene));
        for member in &members {
            self.state.company.place[member.id.row()] = Some(place);
            self.take_role(member.id.row(), plan, member.role);
        }
        let mut who: SmallVec<[Id; 8]> = members.iter().map(|member| member.id).collect();
        self.record(plan.symbol, &who, plan.telling, &[]);
        // It is each member's own event, with another as the second party.
        for index in 0..who.len() {
            who.swap(0, index);
            self.notify(plan.symbol, &who, self.now());
            self.notify(BEGAN, &who, self.now());
        }
    }

    fn take_role(&mut self, row: Row, plan: &ScenePlan, role: u8) {
        let program = plan.roles[usize::from(role)].program;
        let task = Task::new(program, &self.rules.programs[program.index()], &[]);
        self.assign(row, task, plan.symbol, self.now().next());
    }

    /// Each starts the other's steps from the top, if both are of a kind that can.
    pub(crate) fn swap_roles(&mut self, one: Id, other: Id) {
        let rules = self.rules.clone();
        let Some(scene) = self.row(one).and_then(|row| self.scene_of(row)) else { return };
        let plan = &rules.scenes[scene.plan.index()];
        let role =
            |id| scene.members.iter().find(|member| member.id == id).map(|member| member.role);
        let Some(roles) = role(one).zip(role(other)) else { return };
        let changes = [(one, roles.1), (other, roles.0)];
        if !changes.iter().all(|(id, role)| self.is(id.row(), plan.roles[usize::from(*role)].kinds))
        {
            return;
        }
        changes.iter().for_each(|(id, _)| self.end_task(id.row()));
        for (id, role) in changes {
            let members =
                self.state.company.scene_mut(id.row()).into_iter().flat_map(|s| &mut s.members);
            members.filter(|member| member.id == id).for_each(|member| member.role = role);
            self.take_role(id.row(), plan, role);
        }
    }

    pub(crate) fn share(&mut self, row: Row, slot: u16, value: Value) {
        if let Some(scene) = self.state.company.scene_mut(row) {
            scene.shared[usize::from(slot)] = value;
        }
    }

    /// Whether everyone who is still playing had come to this member's meeting before this step.
    pub(crate) fn meet(&mut self, row: Row, arrives: bool) -> bool {
        let (id, now) = (self.id(row), self.now());
        let Some(scene) = self.state.company.scene_mut(row) else { return true };
        let Some(own) = scene.members.iter_mut().find(|member| member.id == id) else {
            return true;
        };
        if arrives {
            own.meetings = (own.meetings.0.saturating_add(1), now);
        }
        let count = own.meetings.0;
        scene.members.iter().all(|member| {
            let done = member.id != id && self.state.minds.task[member.id.row()].is_none();
            done || member.meetings.0 > count
                || (member.meetings.0 == count && member.meetings.1 < now)
        })
    }

    /// Lets one member go, whose task has ended. The scene goes on if it still has its cast.
    pub(crate) fn leave_scene(&mut self, row: Row) {
        let Some(place) = self.state.company.place[row] else { return };
        self.release(row);
        let Some(scene) = &mut self.state.company.scenes[place as usize] else { return };
        scene.members.retain(|member| member.id.row() != row);
        let goes_on = scene.is_cast(&self.rules.scenes[scene.plan.index()]);
        match scene.members.first().map(|member| member.id.row()) {
            Some(other) if goes_on => self.end_scene_if_played_out(other),
            _ => self.close_scene(place),
        }
    }

    pub(crate) fn end_scene_if_played_out(&mut self, row: Row) {
        let tasks = &self.state.minds.task;
        if self.scene_of(row).is_some_and(|scene| scene.ids().all(|id| tasks[id.row()].is_none())) {
            self.end_scene(row);
        }
    }

    pub(crate) fn end_scene(&mut self, row: Row) {
        if let Some(place) = self.state.company.place[row] {
            self.close_scene(place);
        }
    }

    fn close_scene(&mut self, place: u32) {
        let scene = self.state.company.scenes[place as usize].iter();
        let rows: SmallVec<[Row; 8]> = scene.flat_map(Scene::ids).map(Id::row).collect();
        rows.iter().for_each(|&row| self.end_task(row));
        rows.iter().for_each(|&row| self.release(row));
        self.state.company.scenes[place as usize] = None;
        self.state.company.vacant.push(place);
    }

    /// Starts a member's cooldown.
    fn release(&mut self, row: Row) {
        let scene = self.scene_of(row);
        let cooldown = scene.map(|scene| &self.rules.scenes[scene.plan.index()].cooldown);
        let seconds =
            cooldown.map_or(0.0, |cooldown| Scope { scene, ..self.scope(row) }.number(cooldown));
        (self.state.company.rested[row], self.state.company.place[row]) =
            (self.now().after(seconds), None);
    }
}
