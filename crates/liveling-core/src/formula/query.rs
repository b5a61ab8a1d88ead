//! Formulas that search a group: `nearest`, `count`, `mean`, `around` and their kin.

use super::{Dice, Expr, Scope, Value};
use crate::world::{FieldId, KindSet};
use glam::Vec2;
use std::ops::ControlFlow::{self, Break, Continue};

/// How many queries may lie inside one another.
pub(crate) const MOST_NESTED_QUERIES: usize = 3;
/// How many random spots are tried before a search for one gives none.
const SPOTS_TRIED: u64 = 64;

#[derive(Clone)]
pub(crate) enum Group {
    /// Everyone of these kinds but the asker.
    Kinds(KindSet),
    /// The members of the running scene, or of one of its roles.
    Cast(Option<u8>),
    /// The individuals toward whom the asker holds a bond.
    Known,
    /// A list field of a being.
    List(Expr, FieldId),
    /// Random points of open ground in a ring: its centre, then its inner and outer radius.
    Ring(Box<[Expr; 3]>),
    /// Random points of open ground in the asker's patch.
    Anywhere,
    /// Random points of open ground in one of the world's areas.
    Area(usize),
}

/// How a query turns its candidates into one value.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Fold {
    First,
    Nearest,
    /// As an activity's target, every candidate in turn. Anywhere else, the nearest.
    Each,
    OneOf,
    /// The candidate with the greatest term.
    Best,
    /// The candidate whose place is the term, counting from 0 and wrapping round.
    Nth,
    Any,
    Count,
    Sum,
    Mean,
    /// The mean of a vector term.
    Middle,
}

#[derive(Clone)]
pub(crate) struct Query {
    pub group: Group,
    pub fold: Fold,
    /// Where nearness is measured from, if not the asker.
    pub origin: Option<Expr>,
    pub within: Option<Expr>,
    pub filter: Option<Expr>,
    pub term: Option<Expr>,
    /// Whether the candidates are beings, and not points or other values.
    pub of_beings: bool,
    /// Which of the scope's candidates is ours.
    pub depth: u8,
    /// Keys its dice.
    pub name: u64,
}

impl Query {
    /// Over a whole group, with no conditions.
    pub fn over(group: Group, fold: Fold) -> Self {
        let (origin, within, filter, term) = (None, None, None, None);
        Self { group, fold, origin, within, filter, term, of_beings: true, depth: 0, name: 0 }
    }

    pub fn parts(&self) -> impl Iterator<Item = &Expr> {
        let of_group = match &self.group {
            Group::List(owner, _) => std::slice::from_ref(owner),
            Group::Ring(ring) => &ring[..],
            _ => &[],
        };
        let own = [&self.origin, &self.within, &self.filter, &self.term];
        of_group.iter().chain(own.into_iter().flatten())
    }

    pub fn rolls(&self) -> bool {
        self.fold == Fold::OneOf
            || matches!(self.group, Group::Ring(_) | Group::Anywhere | Group::Area(_))
    }

    /// Adds a condition that is tried before the author's own.
    pub fn require(&mut self, condition: Expr) {
        self.filter = Some(match self.filter.take() {
            Some(filter) => condition.and(filter),
            None => condition,
        });
    }

    pub fn answer(&self, scope: &Scope) -> Value {
        let term = |scope: &Scope| self.term.as_ref().map_or(Value::NONE, |term| scope.eval(term));
        match self.fold {
            Fold::First => self.nth(scope, 0),
            Fold::Any => (!self.nth(scope, 0).is_none()).into(),
            Fold::Count => (self.count(scope) as f64).into(),
            Fold::Nth => match self.count(scope) {
                0 => Value::NONE,
                count => self.nth(scope, term(scope).number().rem_euclid(count as f64) as usize),
            },
            Fold::Nearest | Fold::Each => self.least(scope, |_, apart| apart.into()),
            Fold::OneOf => self.least(scope, |scope, _| scope.dice(self.name).unit()),
            Fold::Best => self.least(scope, |scope, _| -term(scope).raw()),
            Fold::Sum | Fold::Mean => {
                let (mut sum, mut count) = (0.0, 0.0);
                self.each(scope, |scope, _| {
                    (sum, count) = (sum + term(scope).number(), count + 1.0);
                    Continue(())
                });
                (if self.fold == Fold::Sum { sum } else { sum / count }).into()
            }
            Fold::Middle => {
                let (mut sum, mut count) = (Vec2::ZERO, 0.0);
                self.each(scope, |scope, _| {
                    if let Some(vector) = term(scope).vector() {
                        (sum, count) = (sum + vector, count + 1.0);
                    }
                    Continue(())
                });
                (sum / count).into()
            }
        }
    }

    /// The candidate that `scope` is looking at, inside [`Self::each`].
    pub fn candidate(&self, scope: &Scope) -> Value {
        scope.its[usize::from(self.depth)]
    }

    fn count(&self, scope: &Scope) -> usize {
        let mut count = 0;
        self.each(scope, |_, _| {
            count += 1;
            Continue(())
        });
        count
    }

    fn nth(&self, scope: &Scope, mut place: usize) -> Value {
        let mut found = Value::NONE;
        self.each(scope, |scope, _| {
            if place == 0 {
                found = self.candidate(scope);
                return Break(());
            }
            place -= 1;
            Continue(())
        });
        found
    }

    /// Ties go to the lower id, so the order of the search does not matter.
    fn least(&self, scope: &Scope, rank: impl Fn(&Scope, f32) -> f64) -> Value {
        let mut least = (f64::INFINITY, Value::NONE.0);
        self.each(scope, |scope, apart| {
            let entry = (rank(scope, apart), self.candidate(scope).0);
            if entry < least {
                least = entry;
            }
            Continue(())
        });
        Value(least.1)
    }

    /// Visits each candidate that passes, with its squared distance from the origin.
    pub fn each(&self, scope: &Scope, mut visit: impl FnMut(&Scope, f32) -> ControlFlow<()>) {
        let origin =
            self.origin.as_ref().map_or(Some(scope.origin()), |at| scope.eval(at).vector());
        let Some(origin) = origin else { return };
        let within = self.within.as_ref().map(|within| scope.eval(within).single().max(0.0));
        let reach = within.map_or(f32::INFINITY, |within| within * within);
        let mut inner = *scope;
        let _ = self.candidates(scope, origin, within, &mut |candidate, at| {
            let apart = at.distance_squared(origin);
            inner.its[usize::from(self.depth)] = candidate;
            if apart <= reach && self.filter.as_ref().is_none_or(|filter| inner.holds(filter)) {
                visit(&inner, apart)?;
            }
            Continue(())
        });
    }

    fn candidates(
        &self,
        scope: &Scope,
        origin: Vec2,
        within: Option<f32>,
        offer: &mut dyn FnMut(Value, Vec2) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let world = scope.world;
        let mut offer_value = |value: Value| match value.id().and_then(|id| world.row(id)) {
            // A list's item has a place only if it is a being or a point; `nearest` allows no other.
            _ if !self.of_beings => {
                offer(value, value.vector().filter(|at| at.is_finite()).unwrap_or(origin))
            }
            Some(row) => offer(value, world.state.motion.position[row]),
            None => Continue(()),
        };
        match &self.group {
            Group::Kinds(kinds) => world.around(scope.patch, *kinds, origin, within, |row, at| {
                let id = world.id(row);
                if Some(id) == scope.me { Continue(()) } else { offer(id.into(), at) }
            }),
            Group::Cast(role) => (scope.scene.iter().flat_map(|scene| &scene.members))
                .filter(|member| role.is_none_or(|role| role == member.role))
                .try_for_each(|member| offer_value(member.id.into())),
            Group::Known => (scope.me.iter().flat_map(|me| world.bonds(me.row())))
                .try_for_each(|bond| offer_value(bond.toward.0)),
            Group::List(owner, field) => (scope.row(owner).into_iter())
                .flat_map(|row| world.list(row, *field))
                .try_for_each(|&item| offer_value(item)),
            Group::Ring(ring) => {
                let Some(centre) = scope.eval(&ring[0]).vector() else { return Continue(()) };
                let [inner, outer] = [&ring[1], &ring[2]].map(|radius| scope.number(radius));
                self.spots(scope, offer, |dice| {
                    let area = inner * inner + (outer * outer - inner * inner) * dice.unit();
                    centre + dice.with(1).direction() * area.sqrt() as f32
                })
            }
            Group::Area(area) => {
                let (area, shift) = (&world.rules.areas[*area], world.land.shift(scope.patch));
                let mut inside = |value, at: Vec2| {
                    if area.distance(at - shift) <= 0.0 { offer(value, at) } else { Continue(()) }
                };
                self.spots(scope, &mut inside, |dice| {
                    shift + area.spot(Vec2::new(dice.unit() as f32, dice.with(0).unit() as f32))
                })
            }
            Group::Anywhere => self.spots(scope, offer, |dice| world.land.spot(scope.patch, dice)),
        }
    }

    fn spots(
        &self,
        scope: &Scope,
        offer: &mut dyn FnMut(Value, Vec2) -> ControlFlow<()>,
        draw: impl Fn(Dice) -> Vec2,
    ) -> ControlFlow<()> {
        let dice = scope.dice(self.name);
        let spots = (0..SPOTS_TRIED).map(|attempt| draw(dice.with(attempt)));
        spots.filter(|&at| scope.is_open(at)).try_for_each(|at| offer(at.into(), at))
    }
}
