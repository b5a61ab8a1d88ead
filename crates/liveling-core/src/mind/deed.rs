//! The steps that take no time.

use super::runner::{Flow, Runner};
use super::{ActivityId, LANDED, Pointer, ProgramId, REFUSE, Request};
use crate::formula::{Expr, Symbol, Value};
use crate::motion::Goal;
use crate::social::{ScenePlanId, Subject};
use crate::story::TellingId;
use crate::world::{FieldId, Id, KindId, Overrun};
use smallvec::SmallVec;

/// Somewhere that a value can be put.
pub(crate) enum Place {
    Local(u16),
    Shared(u16),
    Field(Expr, FieldId),
    /// A field of the bond that the first holds toward the second.
    Bond(Box<[Expr; 2]>, usize),
}

pub(crate) enum Deed {
    Set(Place, Expr),
    /// Adds an item to a being's list.
    Include(Expr, FieldId, Expr),
    /// Takes an item out of a being's list.
    Exclude(Expr, FieldId, Expr),
    Face(Pointer),
    Look(Pointer),
    Jump(Expr),
    Impulse(FieldId, Expr),
    Take(Expr),
    Drop(Option<Expr>),
    /// Moves a being or thing to a point at once.
    Put(Expr, Expr),
    Emit {
        event: Symbol,
        about: Vec<Expr>,
        telling: Option<TellingId>,
    },
    /// Keeps the newborn in a local.
    Spawn {
        kind: KindId,
        at: Option<Expr>,
        /// Fields that start with these values.
        given: Vec<(FieldId, Expr)>,
        local: u16,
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
    Pin(Expr),
    Need(Expr),
    /// Ends these steps, and with `scene` everyone else's too.
    Finish {
        scene: bool,
    },
}

impl Runner<'_> {
    fn value(&self, formula: &Expr) -> Value {
        self.scope().eval(formula)
    }

    pub(super) fn perform(&mut self, deed: &Deed) -> Flow {
        let (row, me, now) = (self.row, self.world.id(self.row), self.world.now());
        match deed {
            Deed::Set(place, value) => self.set(place, self.value(value)),
            Deed::Include(owner, field, item) | Deed::Exclude(owner, field, item) => {
                match (self.scope().row(owner), self.value(item), deed) {
                    (Some(owner), item, Deed::Include(..)) => {
                        self.world.push_item(owner, *field, item)
                    }
                    (Some(owner), item, _) => self.world.remove_item(owner, *field, item),
                    (None, ..) => {}
                }
            }
            Deed::Face(at) => {
                let aim = at.aim(&self.scope());
                let intent = &mut self.world.state.motion.intent[row];
                (intent.goal, intent.gaze) = (aim.map_or(Goal::Stand, Goal::Face), aim);
            }
            Deed::Look(at) => self.world.state.motion.intent[row].gaze = at.aim(&self.scope()),
            Deed::Jump(height) => {
                if let Some(lands) = self.world.jump(row, self.value(height).single()) {
                    self.world.notify(LANDED, &[me], lands);
                }
            }
            Deed::Impulse(field, by) => self.world.impulse(row, *field, self.value(by).single()),
            Deed::Take(load) => {
                if !self.scope().row(load).is_some_and(|load| self.world.pick_up(row, load)) {
                    return Flow::Failed;
                }
            }
            Deed::Drop(at) => {
                self.world.put_down(row, at.as_ref().and_then(|at| self.value(at).vector()))
            }
            Deed::Put(what, at) => {
                if let Some((what, at)) = self.scope().row(what).zip(self.value(at).vector()) {
                    self.world.place(what, at);
                }
            }
            Deed::Emit { event, about, telling } => {
                let others = about.iter().filter_map(|other| self.scope().row(other));
                let others = others.map(|other| self.world.id(other));
                let who: SmallVec<[Id; 4]> = std::iter::once(me).chain(others).collect();
                self.world.emit(*event, &who, *telling, &self.task.locals);
            }
            Deed::Spawn { kind, at, given, local } => {
                let at = at.as_ref().and_then(|at| self.value(at).vector());
                let given = given.iter().map(|(field, value)| (*field, self.value(value)));
                let given: SmallVec<[_; 8]> = given.collect();
                let born = self.world.create(*kind, self.world.state.rows.patch[row], at, &given);
                if born.is_none() {
                    self.world.note_overrun(Overrun::Full(kind.0), 1);
                }
                if let Some((born, at)) = born.zip(at)
                    && self.world.kind(born.row()).mover.floor.is_none()
                {
                    self.world.move_to_floor(born.row(), at, self.world.storey(row));
                }
                self.set(&Place::Local(*local), born.into());
            }
            Deed::Start(program, handle) => {
                self.world.start(row, *program, &self.task.locals, *handle)
            }
            Deed::Stop(handle) => self.world.stop(row, *handle),
            Deed::Act(action, arguments) => {
                let action = &self.rules.actions[*action];
                let values = arguments
                    .iter()
                    .zip(&action.params)
                    .map(|(a, param)| param.admit(self.value(a)));
                let values: SmallVec<[Value; 4]> = values.collect();
                self.world.send_on_errand(row, action.program, &values, now);
            }
            Deed::Remember { .. } | Deed::Forget(..) | Deed::Gossip(_) | Deed::Pin(_) => {
                self.mind(deed)
            }
            Deed::Remove(_)
            | Deed::Do { .. }
            | Deed::Invite { .. }
            | Deed::Swap(_)
            | Deed::Need(_)
            | Deed::Finish { .. } => return self.redirect(deed),
        }
        Flow::Done
    }

    /// The deeds that may end these steps, or someone else's.
    fn redirect(&mut self, deed: &Deed) -> Flow {
        let me = self.world.id(self.row);
        match deed {
            Deed::Remove(what) => {
                let Some(what) = self.value(what).id() else { return Flow::Done };
                self.world.request(Request::Remove(what));
                if what == me {
                    return Flow::Halted;
                }
            }
            Deed::Do { activity, target, halts } => {
                let target = target.as_ref().map(|target| self.value(target));
                self.world.request(Request::Begin(me, *activity, target));
                if *halts {
                    return Flow::Halted;
                }
            }
            Deed::Invite { scene, guest } => return self.invite(*scene, guest.as_ref()),
            Deed::Swap(with) => {
                let Some(with) = self.value(with).id() else { return Flow::Failed };
                if with == me
                    || !self.scope().scene.is_some_and(|scene| scene.ids().any(|id| id == with))
                {
                    return Flow::Failed;
                }
                self.world.request(Request::Swap(me, with));
                return Flow::Halted;
            }
            Deed::Need(condition) if !self.scope().holds(condition) => return Flow::Failed,
            Deed::Finish { scene } => {
                if *scene {
                    self.world.request(Request::EndScene(me));
                }
                return Flow::Halted;
            }

            _ => {}
        }
        Flow::Done
    }

    /// The deeds that change what a being holds about others.
    fn mind(&mut self, deed: &Deed) {
        let row = self.row;
        match deed {
            Deed::Remember { kind, about, other, weight } => {
                if let Some(about) = self.value(about).id() {
                    self.world.remember(
                        row,
                        *kind,
                        about,
                        self.value(other),
                        self.value(weight).single(),
                    );
                }
            }
            Deed::Forget(about, Some(kind)) => {
                self.world.forget_memory(row, *kind, self.value(about))
            }
            Deed::Forget(subject, None) => self.world.forget(row, Subject(self.value(subject))),
            Deed::Gossip(listener) => {
                if let Some(listener) = self.scope().row(listener) {
                    self.world.gossip(row, listener);
                }
            }
            Deed::Pin(subject) => {
                if let Some(bond) = self.world.touch_bond(row, Subject(self.value(subject))) {
                    bond.pinned = true;
                }
            }
            _ => {}
        }
    }

    fn set(&mut self, place: &Place, value: Value) {
        match place {
            Place::Local(slot) => self.task.locals[usize::from(*slot)] = value,
            Place::Shared(slot) => self.world.share(self.row, *slot, value),
            Place::Bond(sides, field) => {
                if let Some(holder) = self.scope().row(&sides[0]) {
                    self.world.set_bond(holder, Subject(self.value(&sides[1])), *field, value);
                }
            }
            Place::Field(owner, field) => {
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
        if let Some(scene) = self.world.gather_guests(plan, self.row, guest) {
            self.world.request(Request::Scene(scene));
            return Flow::Halted;
        }
        if let Some(guest) = guest {
            let who = [self.world.id(guest), self.world.id(self.row)];
            self.world.emit(
                REFUSE,
                &who,
                self.rules.scenes[plan.index()].refusal,
                &[who[1].into()],
            );
        }
        Flow::Done
    }
}
