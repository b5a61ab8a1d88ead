//! Evaluates a formula for one asker.

use super::search;
use crate::mind::{activity, schedule};
use crate::motion::walkers::footing;
use crate::motion::{Aim, doors, solids};
use crate::social::{Memory, Scene, Subject, scene, sight, speech};
use crate::world::{World, individuals};
use glam::Vec2;
use liveling_formula::{
    Dice, Expr, FieldId, Global, Id, MOST_ARGUMENTS, MOST_NESTED_QUERIES, Occupant, Point,
    Property, Relation, Row, Value, Work, between,
};
use std::sync::Mutex;

/// The fields that one viewer keeps for itself.
pub trait ViewValues: Sync {
    /// Nothing if the viewer has not moved this field from its starting value.
    fn get(&self, being: Id, field: FieldId) -> Option<Value>;
}

/// Everything that a formula can see. It only reads, so any number can be in use at once.
#[derive(Clone, Copy)]
pub struct Scope<'a> {
    pub world: &'a World,
    /// Who asks: `self`.
    pub me: Option<Id>,
    /// Where a query with no range looks.
    pub patch: u32,
    pub locals: &'a [Value],
    pub scene: Option<&'a Scene>,
    pub view: Option<&'a dyn ViewValues>,
    /// Collects each memory that is read, with whose it is.
    pub consulted: Option<&'a Mutex<Vec<(Row, Memory)>>>,
    /// Replaces the usual key of seed, being and step.
    pub dice: Option<Dice>,
    /// Whether it is asked by a door, or by a formula that a door reads.
    pub of_door: bool,
    /// The candidates of the queries that are under way.
    pub its: [Value; MOST_NESTED_QUERIES],
}

impl World {
    /// A scope with no asker.
    #[inline]
    pub fn patch_scope(&self, patch: u32) -> Scope<'_> {
        let its = [Value::ZERO; MOST_NESTED_QUERIES];
        Scope {
            world: self,
            me: None,
            patch,
            locals: &[],
            scene: None,
            view: None,
            consulted: None,
            dice: None,
            of_door: false,
            its,
        }
    }

    /// A scope in which `self` is this row.
    #[inline]
    pub fn scope(&self, row: Row) -> Scope<'_> {
        Scope { me: Some(self.id(row)), ..self.patch_scope(self.state.rows.patch[row]) }
    }
}

impl Scope<'_> {
    pub fn with_locals<'b>(&'b self, locals: &'b [Value]) -> Scope<'b> {
        Scope { locals, ..*self }
    }

    /// The scope of a formula that belongs to this row, and that is read from here.
    pub fn as_row(&self, row: Row) -> Self {
        Scope {
            view: self.view,
            consulted: self.consulted,
            of_door: self.of_door,
            ..self.world.scope(row)
        }
    }

    /// The dice for the roll of this name, here and now.
    pub fn dice(&self, name: u64) -> Dice {
        let candidates = self.its.iter().fold(0, |sum: u64, it| sum.rotate_left(21) ^ it.0);
        self.dice.unwrap_or_else(|| self.usual_dice()).with(name).with(candidates)
    }

    pub(crate) fn usual_dice(&self) -> Dice {
        let asker = self.me.map_or(!u64::from(self.patch), Id::number);
        // The first local is whom the steps are about, which tells apart two runs in one step.
        let about = self.locals.first().map_or(0, |local| local.0);
        self.world.dice().with(asker).with(self.world.now().0).with(about)
    }

    #[inline]
    pub fn holds(&self, condition: &Expr) -> bool {
        self.eval(condition).truth()
    }

    pub fn all_hold(&self, conditions: &[Expr]) -> bool {
        conditions.iter().all(|condition| self.holds(condition))
    }

    /// The number, or 0 for none.
    pub fn number(&self, expr: &Expr) -> f64 {
        self.eval(expr).number()
    }

    /// The being or thing, if it is still there.
    #[inline]
    pub fn row(&self, expr: &Expr) -> Option<Row> {
        let being = match *expr {
            Expr::Me => self.me,
            Expr::Local(slot) => self.locals.get(usize::from(slot))?.id(),
            Expr::It(depth) => self.its[usize::from(depth)].id(),
            _ => self.eval(expr).id(),
        };
        self.world.row(being?)
    }

    /// Where the asker is, or the patch's centre if nobody asks.
    pub fn origin(&self) -> Vec2 {
        match self.me {
            Some(me) => self.world.state.motion.position[me.row()],
            None => self.world.land.centre(self.patch),
        }
    }

    /// The same, with the height of the asker's floor.
    #[inline]
    pub(crate) fn origin_point(&self) -> Point {
        let at = self.origin();
        self.me.map_or(at.into(), |me| footing::rough_point(self.world, me.row(), at))
    }

    #[inline]
    pub fn eval(&self, expr: &Expr) -> Value {
        match expr {
            Expr::Const(value) => *value,
            Expr::Me => self.me.into(),
            _ => self.work_out(expr),
        }
    }

    /// The usual parts. They are kept apart from the rest, whose many registers each call would save.
    fn work_out(&self, expr: &Expr) -> Value {
        match expr {
            Expr::Local(slot) => self.locals.get(usize::from(*slot)).copied().into(),
            Expr::It(depth) => self.its[usize::from(*depth)],
            Expr::Field(of, field) => self.row(of).map(|row| self.field(row, *field)).into(),
            Expr::Property(of, property) => {
                self.row(of).map(|row| read_property(self.world, row, *property)).into()
            }
            Expr::If(parts) => self.eval(&parts[if self.holds(&parts[0]) { 1 } else { 2 }]),
            Expr::Binary(work, sides) => work.apply(self.eval(&sides[0]), self.eval(&sides[1])),
            _ => self.work_out_the_rest(expr),
        }
    }

    #[inline(never)]
    fn work_out_the_rest(&self, expr: &Expr) -> Value {
        let world = self.world;
        match expr {
            Expr::Const(_)
            | Expr::Me
            | Expr::Local(_)
            | Expr::It(_)
            | Expr::Field(..)
            | Expr::Property(..)
            | Expr::If(_)
            | Expr::Binary(..) => self.eval(expr),
            Expr::Shared(slot) => self.scene.and_then(|scene| scene.shared(*slot)).into(),
            Expr::Dial(dial) => world.state.dials[usize::from(*dial)],
            Expr::Global(global) => self.global(*global),
            Expr::Role(role) => self.scene.and_then(|scene| scene.playing(*role).next()).into(),
            Expr::Placed(kind) => {
                world.kind_index.of(self.patch, *kind).iter().next().map(|row| world.id(row)).into()
            }
            Expr::Individual(index) => individuals::find(world, self.patch, *index).into(),
            Expr::Join(_) => Value::NONE,
            Expr::Inside(point, area) => {
                let (land, area) = (&self.world.land, &self.world.rules.areas[*area]);
                let inside = |Point { at, height }| {
                    area.distance(at - land.shift(land.patch_at(at))) <= 0.0
                        && height.is_none_or(|it| area.is_on(it))
                };
                self.eval(point).point().is_some_and(inside).into()
            }
            Expr::Is(of, kinds) => self.row(of).is_some_and(|row| world.is(row, *kinds)).into(),
            Expr::Relation(relation, sides) => self
                .row(&sides[0])
                .map(|row| self.relation(*relation, row, self.eval(&sides[1])))
                .into(),
            Expr::HasRoom(of, activity) => {
                activity::has_room(world, *activity, self.eval(of)).into()
            }
            Expr::Otherwise(parts) => match self.eval(&parts[0]) {
                Value::NONE => self.eval(&parts[1]),
                value => value,
            },
            Expr::Consult(table, sides) => table(self.eval(&sides[0]), self.eval(&sides[1])),
            Expr::Call(work, name, arguments) => self.call(*work, *name, arguments),
            Expr::Pick(name, options) => {
                let total: f64 = options.iter().map(|option| option.0).sum();
                let mut left = self.dice(*name).unit() * total;
                let picked = options.iter().find(|option| {
                    left -= option.0;
                    left < 0.0
                });
                picked.or(options.last()).map(|option| self.eval(&option.1)).into()
            }
            Expr::Query(query) => search::answer(query, self),
        }
    }

    fn call(&self, work: Work, name: u64, arguments: &[Expr]) -> Value {
        let values = || {
            let mut values = [Value::ZERO; MOST_ARGUMENTS];
            for (value, argument) in values.iter_mut().zip(arguments) {
                *value = self.eval(argument);
            }
            values
        };
        match work {
            Work::Pure(work) => work(&values()),
            Work::Operation(work) => work.apply(values()[0], values()[1]),
            Work::Between(share) => between(&values(), share(self.dice(name))),
            Work::Rolled(work) => work(self.dice(name), &values()),
            Work::Seeded(work) => work(self.world.dice(), &values()),
            Work::Hosted(function) => self.ask_host(function, arguments),
        }
    }

    fn relation(&self, relation: Relation, row: Row, other: Value) -> Value {
        match relation {
            Relation::Bond(field) => self.bond(row, Subject(other), field),
            Relation::Recall(kind) => self.recall(row, kind, other),
            Relation::Detail(kind, detail) => self.detail(row, kind, other, detail),
            Relation::Reaches => {
                let aim = other.id().map(Aim::Being);
                aim.is_some_and(|aim| {
                    self.reaches(row, aim, solids::reach_to(self.world, row, aim, 0.0))
                })
                .into()
            }
            Relation::ReachesPoint => self.reaches(row, Aim::Point(other), 0.0).into(),
            Relation::Sees => {
                let other = other.id().and_then(|id| self.world.row(id));
                other.is_some_and(|other| sight::sees(self.world, row, other)).into()
            }
        }
    }

    fn global(&self, global: Global) -> Value {
        let world = self.world;
        let members = || self.scene.into_iter().flat_map(Scene::ids);
        match global {
            Global::Time => world.time().into(),
            Global::Date => (world.state.epoch as f64 + world.elapsed()).into(),
            Global::Local(part) => part.of(world.moment().local(), world.elapsed().fract()).into(),
            Global::Away => world.is_away.into(),
            Global::Extent => world.land.patch_size().into(),
            Global::Centre => world.land.centre(self.patch).into(),
            Global::Clock => self.scene.map(|scene| world.now().since(scene.began)).into(),
            Global::Slot => members().position(|id| Some(id) == self.me).map(|at| at as f64).into(),
            Global::Partner => members().find(|&id| Some(id) != self.me).into(),
        }
    }
}

pub(crate) fn read_property(world: &World, row: Row, property: Property) -> Value {
    let state = &world.state;
    match property {
        Property::Itself => world.id(row).into(),
        Property::Position => footing::point(world, row).into(),
        Property::Velocity => state.motion.velocity[row].into(),
        Property::Heading => world.heading(row).into(),
        Property::Speed => state.motion.velocity[row].length().into(),
        Property::TopSpeed => state.motion.limits[row].top_speed.into(),
        Property::Radius => state.motion.limits[row].radius.into(),
        Property::Turning => state.motion.bearing[row].turning.into(),
        Property::Altitude => world.altitude(row).into(),
        Property::Climb => world.climb(row).into(),
        Property::Activity => state.minds.doing[row].into(),
        Property::Kind => world.kind(row).symbol.into(),
        Property::Holding => state.hands.holding[row].into(),
        Property::Holder => state.hands.holder[row].into(),
        Property::Busy => world.scene_of(row).is_some().into(),
        Property::Performing => world.performing[row].is_some().into(),
        Property::Stuck => state.motion.status[row].is_stuck().into(),
        Property::Ajar => doors::is_ajar(world, row).into(),
        Property::Speaking => speech::is_speaking(world, row).into(),
        Property::Scheduled => schedule::activity(world, row).into(),
        Property::Free => scene::is_free(world, row).into(),
    }
}
