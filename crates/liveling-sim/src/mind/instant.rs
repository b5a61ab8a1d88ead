//! The steps that take no time.

use super::runner::{Access, Flow, Runner};
use super::{
    AimFormula, LANDED, ProgramId, REFUSE, Request, Transfer, activity, background, reaction,
};
use crate::motion::walkers::footing;
use crate::motion::{self, Goal, hands, inventory};
use crate::social::speech::{self, Prompt, Say};
use crate::social::{ScenePlanId, Subject, bond, casting, memory, scene};
use crate::space::occlusion;
use crate::story::{TemplateId, event_log};
use crate::world::texts::{self, Prepared};
use crate::world::{Overrun, WorldMut, absence, overrun, population};
use liveling_formula::{ActivityId, Expr, FieldId, Id, KindId, Occupant, Row, Symbol, Value};
use smallvec::SmallVec;

/// Somewhere that a value can be put.
pub enum Assignable {
    Local(u16),
    Shared(u16),
    Field(Expr, FieldId),
    /// A field of the bond that the first holds toward the second.
    Bond(Box<[Expr; 2]>, usize),
}

pub enum InstantStep {
    Set(Assignable, Expr),
    /// Adds an item to a being's list.
    Include(Expr, FieldId, Expr),
    /// Takes an item out of a being's list.
    Exclude(Expr, FieldId, Expr),
    Face(AimFormula),
    Look(AimFormula),
    Jump(Expr),
    Impulse(FieldId, Expr),
    Take {
        load: Expr,
        /// Whether these steps have just spawned it, so that it does not matter where.
        conjured: bool,
    },
    Drop(Option<Expr>),
    Transfer(Box<Transfer>),
    Say(Box<Say>),
    /// Moves the date on as the next step begins.
    Skip(Expr),
    /// Moves a being or thing to a point at once.
    Put(Expr, Expr),
    Emit {
        event: Symbol,
        about: Vec<Expr>,
        template: Option<TemplateId>,
    },
    /// Keeps the newborn in a local.
    Spawn {
        kind: KindId,
        at: Option<Expr>,
        /// Fields that start with these values.
        given: Vec<(FieldId, Expr)>,
        local: u16,
        /// Whose inventory it goes into. If that is full, it lies beside them.
        into: Option<Expr>,
    },
    Remove(Expr),
    /// Runs a program alongside, with a copy of the locals. A field may hold its handle.
    Start(ProgramId, Option<FieldId>),
    Stop(FieldId),
    /// Performs an action, with its arguments.
    Act(usize, Vec<Expr>),
    /// Breaks off whatever it is doing, for this activity and perhaps this target.
    Do {
        activity: ActivityId,
        target: Option<Expr>,
        halts: bool,
    },
    Invite {
        scene: ScenePlanId,
        guest: Option<Expr>,
    },
    /// Changes roles with another member of the scene.
    Swap(Expr),
    Remember {
        kind: u16,
        about: Expr,
        other: Expr,
        weight: Expr,
    },
    /// Drops one kind of memory about someone, or else the whole bond.
    Forget(Expr, Option<u16>),
    Gossip(Expr),
    /// Closes the matters of one kind of memory about someone.
    Settle(Expr, u16),
    Pin(Expr),
    Need(Expr),
    /// Ends these steps, and with `scene` everyone else's too.
    Finish {
        scene: bool,
    },
}

impl<A: Access> Runner<'_, A> {
    fn value(&self, formula: &Expr) -> Value {
        self.scope().eval(formula)
    }

    pub(super) fn perform(&mut self, instant: &InstantStep) -> Flow {
        let row = self.row;
        match instant {
            InstantStep::Set(Assignable::Local(slot), value)
                if let Prepared::Value(value) = texts::prepare(&self.scope(), value) =>
            {
                self.locals[usize::from(*slot)] = value
            }
            InstantStep::Face(at) => {
                let aim = at.aim(&self.scope());
                let intent = self.world.intent_mut(row);
                (intent.goal, intent.gaze) = (aim.map_or(Goal::Stand, Goal::Face), aim);
            }
            InstantStep::Look(at) => self.world.intent_mut(row).gaze = at.aim(&self.scope()),
            InstantStep::Impulse(field, by) => {
                self.world.impulse(row, *field, self.value(by).single())
            }
            InstantStep::Need(condition) if self.scope().holds(condition) => {}
            InstantStep::Need(_) => return Flow::Failed,
            _ => return A::exclusively(self, |it| it.affect(instant)),
        }
        Flow::Done
    }
}

impl Runner<'_, WorldMut<'_>> {
    fn storable(&mut self, formula: &Expr) -> Value {
        texts::prepare(&self.scope(), formula).store(self.world)
    }

    fn spawn(
        &mut self,
        kind: KindId,
        (at, into): (&Option<Expr>, &Option<Expr>),
        given: &[(FieldId, Expr)],
    ) -> Option<Id> {
        let floor = self.rules.kinds[kind.index()]
            .mover
            .floor
            .or(footing::point(self.world, self.row).height);
        let owner = into.as_ref().map(|into| self.scope().row(into).unwrap_or(self.row));
        let at = at.as_ref().and_then(|at| Some(self.value(at).point()?.or_height(floor)));
        let at = at.or(owner.map(|owner| footing::point(self.world, owner)));
        let given: SmallVec<[_; 8]> =
            given.iter().map(|(field, value)| (*field, self.storable(value))).collect();
        let born =
            population::create(self.world, kind, self.world.state.rows.patch[self.row], at, &given);
        match (born, owner) {
            (None, _) => overrun::note(self.world, Overrun::Full(kind.0), 1),
            (Some(born), Some(owner)) => _ = inventory::stow(self.world, owner, born.row()),
            _ => {}
        }
        born
    }

    /// The instant steps whose effects others can see.
    fn affect(&mut self, instant: &InstantStep) -> Flow {
        let (row, me, now) = (self.row, self.world.id(self.row), self.world.now());
        match instant {
            InstantStep::Set(place, value) => {
                let value = self.storable(value);
                self.set(place, value)
            }
            InstantStep::Transfer(transfer) => return self.transfer(transfer),
            InstantStep::Say(say) => return self.speak(say),
            InstantStep::Skip(gap) => {
                let gap = self.value(gap).number().clamp(0.0, absence::LONGEST_GAP).round() as i64;
                self.world.state.skip = self.world.state.skip.max(gap);
            }
            InstantStep::Include(owner, field, item) | InstantStep::Exclude(owner, field, item) => {
                match (self.scope().row(owner), self.storable(item), instant) {
                    (Some(owner), item, InstantStep::Include(..)) => {
                        self.world.push_item(owner, *field, item)
                    }
                    (Some(owner), item, _) => self.world.remove_item(owner, *field, item),
                    (None, ..) => {}
                }
            }
            InstantStep::Jump(height) => {
                if let Some(lands) = motion::jump(self.world, row, self.value(height).single()) {
                    reaction::notify(self.world, LANDED, &[me], lands);
                }
            }
            InstantStep::Take { load, conjured } => {
                let is_near =
                    |&load: &Row| *conjured || occlusion::is_clear_between(self.world, row, load);
                let load = self.scope().row(load).filter(is_near);
                if !load.is_some_and(|load| hands::pick_up(self.world, row, load)) {
                    return Flow::Failed;
                }
            }
            InstantStep::Drop(at) => {
                hands::put_down(self.world, row, at.as_ref().and_then(|at| self.value(at).point()))
            }
            InstantStep::Put(what, at) => {
                if let Some((what, at)) = self.scope().row(what).zip(self.value(at).point()) {
                    if inventory::is_stowed(self.world, what) {
                        inventory::take_out(self.world, what);
                    }
                    motion::place(self.world, what, at);
                }
            }
            InstantStep::Emit { event, about, template } => {
                let others = about.iter().filter_map(|other| self.scope().row(other));
                let others = others.map(|other| self.world.id(other));
                let who: SmallVec<[Id; 4]> = std::iter::once(me).chain(others).collect();
                event_log::emit(self.world, *event, &who, *template, self.locals);
            }
            InstantStep::Spawn { kind, at, given, local, into } => {
                let born = self.spawn(*kind, (at, into), given);
                self.set(&Assignable::Local(*local), born.into());
            }
            InstantStep::Start(program, handle) => {
                background::start(self.world, row, *program, self.locals, *handle)
            }
            InstantStep::Stop(handle) => background::stop(self.world, row, *handle),
            InstantStep::Act(action, arguments) => {
                let action = &self.rules.actions[*action];
                let values = arguments
                    .iter()
                    .zip(&action.params)
                    .map(|(a, param)| param.admit(self.value(a)));
                let values: SmallVec<[Value; 4]> = values.collect();
                background::spawn(self.world, row, action.program, &values, now);
            }
            InstantStep::Remember { .. }
            | InstantStep::Forget(..)
            | InstantStep::Gossip(_)
            | InstantStep::Settle(..)
            | InstantStep::Pin(_) => self.mind(instant),
            InstantStep::Remove(_)
            | InstantStep::Do { .. }
            | InstantStep::Invite { .. }
            | InstantStep::Swap(_)
            | InstantStep::Finish { .. } => return self.redirect(instant),
            InstantStep::Face(_)
            | InstantStep::Look(_)
            | InstantStep::Impulse(..)
            | InstantStep::Need(_) => return self.perform(instant),
        }
        Flow::Done
    }

    fn speak(&mut self, say: &speech::Say) -> Flow {
        let [listener, about] = [&say.to, &say.about].map(|it| self.value(it));
        let (speaker, topic) = (self.world.id(self.row), say.topic);
        let prompt = Prompt { speaker, topic, listener, about, other: Value::NONE, depth: 0 };
        if speech::speak(self.world, prompt) || !say.must { Flow::Done } else { Flow::Failed }
    }

    /// The instant steps that may end these steps, or someone else's.
    fn redirect(&mut self, instant: &InstantStep) -> Flow {
        let me = self.world.id(self.row);
        match instant {
            InstantStep::Remove(what) => {
                let Some(what) = self.value(what).id() else { return Flow::Done };
                activity::request(self.world, Request::Remove(what));
                if what == me {
                    return Flow::Halted;
                }
            }
            InstantStep::Do { activity, target, halts } => {
                let target = target.as_ref().map(|target| self.value(target));
                activity::request(self.world, Request::Begin(me, *activity, target));
                if *halts {
                    return Flow::Halted;
                }
            }
            InstantStep::Invite { scene, guest } => return self.invite(*scene, guest.as_ref()),
            InstantStep::Swap(with) => {
                let Some(with) = self.value(with).id() else { return Flow::Failed };
                if with == me
                    || !self.scope().scene.is_some_and(|scene| scene.ids().any(|id| id == with))
                {
                    return Flow::Failed;
                }
                activity::request(self.world, Request::Swap(me, with));
                return Flow::Halted;
            }
            InstantStep::Finish { scene } => {
                if *scene {
                    activity::request(self.world, Request::EndScene(me));
                }
                return Flow::Halted;
            }
            _ => {}
        }
        Flow::Done
    }

    /// The instant steps that change what a being holds about others.
    fn mind(&mut self, instant: &InstantStep) {
        let row = self.row;
        match instant {
            InstantStep::Remember { kind, about, other, weight } => {
                if let Some(about) = self.value(about).id() {
                    memory::remember(
                        self.world,
                        row,
                        *kind,
                        about,
                        self.value(other),
                        self.value(weight).single(),
                    );
                }
            }
            InstantStep::Forget(about, Some(kind)) => {
                memory::forget(self.world, row, *kind, self.value(about))
            }
            InstantStep::Forget(subject, None) => {
                let subject = Subject(self.value(subject));
                bond::forget(self.world, row, subject);
            }
            InstantStep::Gossip(listener) => {
                if let Some(listener) = self.scope().row(listener) {
                    memory::gossip(self.world, row, listener);
                }
            }
            InstantStep::Settle(about, kind) => {
                let about = self.value(about);
                memory::settle(self.world, row, *kind, about)
            }
            InstantStep::Pin(subject) => {
                let subject = Subject(self.value(subject));
                if let Some(bond) = bond::touch(self.world, row, subject) {
                    bond.pinned = true;
                }
            }
            _ => {}
        }
    }

    fn set(&mut self, place: &Assignable, value: Value) {
        match place {
            Assignable::Local(slot) => self.locals[usize::from(*slot)] = value,
            Assignable::Shared(slot) => scene::share(self.world, self.row, *slot, value),
            Assignable::Bond(sides, field) => {
                if let Some(holder) = self.scope().row(&sides[0]) {
                    bond::set(self.world, holder, Subject(self.value(&sides[1])), *field, value);
                }
            }
            Assignable::Field(owner, field) => {
                if let Some(owner) = self.scope().row(owner) {
                    self.world.set_field(owner, *field, value);
                }
            }
        }
    }

    /// If the scene can be cast it replaces these steps. Otherwise they go on.
    fn invite(&mut self, plan: ScenePlanId, guest: Option<&Expr>) -> Flow {
        let guest = match guest.map(|guest| self.scope().row(guest)) {
            Some(None) => return Flow::Failed,
            guest => guest.flatten(),
        };
        if let Some(scene) = casting::cast_invited(self.world, plan, self.row, guest) {
            activity::request(self.world, Request::Scene(scene));
            return Flow::Halted;
        }
        if let Some(guest) = guest {
            let who = [self.world.id(guest), self.world.id(self.row)];
            event_log::emit(
                self.world,
                REFUSE,
                &who,
                self.rules.scenes[plan.index()].refusal,
                &[who[1].into()],
            );
        }
        Flow::Done
    }
}
