//! The most that an activity can score with any target, by interval arithmetic. A mind that has
//! something better already need not look for one.

use super::Activity;
use crate::eval::Scope;
use crate::world::Rules;
use liveling_formula::{Expr, Occupant, Operation, Relation, Work};

/// The least and the most. A pair is returned in registers, and an array would not be.
type Interval = (f64, f64);

/// A number past this is none.
const ANY: Interval = (-1e15, 1e15);
/// It covers rounding.
const SLACK: f64 = 1e-5;

/// A formula that gives none, or a number within these bounds, whatever the target.
enum Bound {
    /// It is the same for all targets, and quick to work out.
    Exact(Expr),
    Within(Interval),
    /// From 0 to the asker's strongest memory of this kind.
    Recall(u16),
    Of(Operation, Box<[Bound; 2]>),
    /// One of the two, or anything between them.
    Hull(Box<[Bound; 2]>),
}

pub struct Ceiling {
    /// The activity's first condition, if that is quicker to test than its score is to bound.
    gate: Option<Expr>,
    /// One for each term of the score.
    terms: Vec<Bound>,
}

/// Whether a formula is the same for all targets, and quick to work out.
fn is_plain(formula: &Expr) -> bool {
    !formula.any(&mut |part| {
        part.rolls()
            || matches!(
                part,
                Expr::Local(_)
                    | Expr::Query(_)
                    | Expr::Relation(..)
                    | Expr::Call(Work::Hosted(_), ..)
            )
    })
}

impl Bound {
    /// It looks into the formulas of derived bonds to this `depth`.
    fn of(rules: &Rules, formula: &Expr, depth: u32) -> Self {
        let both = |sides: &[Expr]| {
            Box::new([0, 1].map(|side| Self::of(rules, &sides[side], depth).folded()))
        };
        match formula {
            _ if is_plain(formula) => Self::Exact(formula.clone()),
            Expr::Binary(Operation::Least | Operation::Greatest, sides)
            | Expr::Otherwise(sides) => Self::Hull(both(&sides[..])),
            Expr::Binary(Operation::Distance, _) => Self::Within((0.0, ANY.1)),
            Expr::Binary(
                operation @ (Operation::Add
                | Operation::Subtract
                | Operation::Multiply
                | Operation::Divide),
                sides,
            ) => Self::Of(*operation, both(&sides[..])),
            Expr::If(parts) => Self::Hull(both(&parts[1..])),
            Expr::Call(Work::Between(_), _, ends) => Self::Hull(both(ends)),
            Expr::Relation(Relation::Recall(kind), sides) => match sides[0] {
                Expr::Me => Self::Recall(*kind),
                _ => Self::Within((0.0, 1.0)),
            },
            Expr::Relation(Relation::Bond(field), sides) => {
                let field = &rules.bonds.fields[*field];
                match (&field.formula, &sides[0]) {
                    (None, _) => Self::Within(field.range.map(f64::from).into()),
                    (Some(formula), Expr::Me) if depth > 0 => Self::of(rules, formula, depth - 1),
                    _ => Self::Within(ANY),
                }
            }
            _ => Self::Within(ANY),
        }
    }

    /// With its bounds worked out, if they are the same for every asker.
    fn folded(self) -> Self {
        match &self {
            Self::Exact(Expr::Const(_)) => Self::Within(self.interval(None)),
            Self::Of(_, sides) | Self::Hull(sides)
                if matches!(**sides, [Self::Within(_), Self::Within(_)]) =>
            {
                Self::Within(self.interval(None))
            }
            _ => self,
        }
    }

    /// With no asker, it takes what is not constant to be 1.
    #[inline(always)]
    fn interval(&self, asker: Option<&Scope>) -> Interval {
        match self {
            Self::Within(bounds) => *bounds,
            Self::Exact(Expr::Const(value)) => [value.number(); 2].into(),
            Self::Exact(formula) => [asker.map_or(1.0, |it| it.number(formula)); 2].into(),
            Self::Recall(kind) => (0.0, asker.map_or(1.0, |it| strongest(it, *kind))),
            Self::Hull(sides) => Self::combine(None, sides, asker),
            Self::Of(operation, sides) => Self::combine(Some(operation), sides, asker),
        }
    }

    fn combine(
        operation: Option<&Operation>,
        sides: &[Self; 2],
        asker: Option<&Scope>,
    ) -> Interval {
        let ((a, b), (c, d)) = (sides[0].interval(asker), sides[1].interval(asker));
        let ends = match operation {
            None => [a, b, c, d],
            Some(Operation::Add) => return (a + c, b + d),
            Some(Operation::Subtract) => return (a - d, b - c),
            Some(Operation::Multiply) => [a * c, a * d, b * c, b * d],
            Some(Operation::Divide) if c > 0.0 || d < 0.0 => [a / c, a / d, b / c, b / d],
            Some(_) => return ANY,
        };
        // All of them are finite, so there is no need for the care that `min` and `max` take.
        let least = |one: f64, other: f64| if one < other { one } else { other };
        let most = |one: f64, other: f64| if one > other { one } else { other };
        let [a, b, c, d] = ends;
        let (low, high) = (least(least(a, b), least(c, d)), most(most(a, b), most(c, d)));
        (most(low, ANY.0), least(high, ANY.1))
    }
}

/// At least the strength of each of the asker's memories of a kind, since they only fade.
fn strongest(scope: &Scope, kind: u16) -> f64 {
    let held = scope.me.iter().flat_map(|me| scope.world.memories(me.row()));
    held.filter(|it| it.kind == kind).map(|it| it.strength).fold(0.0, f32::max).into()
}

impl Ceiling {
    /// Nothing if the activity has no target to seek, or if its score has no useful bound.
    pub fn of(rules: &Rules, activity: &Activity) -> Option<Self> {
        let terms = activity.score.iter().map(|(_, term)| match Bound::of(rules, term, 2) {
            exact @ Bound::Exact(_) => exact,
            bound => bound.folded(),
        });
        // A term that can only take away adds nothing to the height.
        let terms = terms.filter(|it| !matches!(it, Bound::Within((_, ..=0.0)))).collect();
        let first = activity.before.first().filter(|_| activity.needs.is_empty());
        let gate = first.map(|it| &it.formula).filter(|it| is_plain(it)).cloned();
        let ceiling = Self { gate, terms };
        (activity.target.is_some() && !activity.score.is_empty() && ceiling.height(None) < 1e9)
            .then_some(ceiling)
    }

    fn height(&self, asker: Option<&Scope>) -> f64 {
        let most = |term: &Bound| match term {
            Bound::Exact(_) => term.interval(asker).1,
            // A term that is none counts as 0.
            _ => term.interval(asker).1.max(0.0),
        };
        self.terms.iter().map(most).sum()
    }

    /// Whether the asker's score is sure to be under this, if it can do the activity at all.
    pub(super) fn is_under(&self, scope: &Scope, score: f64) -> bool {
        score.is_finite()
            && (self.gate.as_ref().is_some_and(|it| !scope.holds(it))
                || self.height(Some(scope)) + SLACK * (1.0 + score.abs()) < score)
    }
}
