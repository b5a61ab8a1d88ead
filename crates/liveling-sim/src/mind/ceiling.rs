//! The most that an activity can score with any target, by interval arithmetic. A mind that has
//! something better already need not look for one.

use super::Activity;
use crate::eval::Scope;
use crate::world::Rules;
use liveling_formula::{Expr, Operation, Relation, Work};

/// A number past this is none.
const ANY: [f64; 2] = [-1e15, 1e15];
/// It covers rounding.
const SLACK: f64 = 1e-5;

/// A formula that gives none, or a number within these bounds, whatever the target.
enum Bound {
    /// It is the same for all targets, and quick to work out.
    Exact(Expr),
    Within([f64; 2]),
    Of(Operation, Box<[Bound; 2]>),
    /// One of the two, or anything between them.
    Hull(Box<[Bound; 2]>),
}

/// One bound for each term of a score.
pub struct Ceiling(Vec<Bound>);

impl Bound {
    fn of(rules: &Rules, formula: &Expr) -> Self {
        let varies = formula.any(&mut |part| {
            part.rolls()
                || matches!(
                    part,
                    Expr::Local(_)
                        | Expr::Query(_)
                        | Expr::Relation(..)
                        | Expr::Call(Work::Hosted(_), ..)
                )
        });
        let both = |sides: &[Expr]| Box::new([0, 1].map(|side| Self::of(rules, &sides[side])));
        match formula {
            _ if !varies => Self::Exact(formula.clone()),
            Expr::Binary(Operation::Least | Operation::Greatest, sides)
            | Expr::Otherwise(sides) => Self::Hull(both(&sides[..])),
            Expr::Binary(Operation::Distance, _) => Self::Within([0.0, ANY[1]]),
            Expr::Binary(
                operation @ (Operation::Add
                | Operation::Subtract
                | Operation::Multiply
                | Operation::Divide),
                sides,
            ) => Self::Of(*operation, both(&sides[..])),
            Expr::If(parts) => Self::Hull(both(&parts[1..])),
            Expr::Call(Work::Between(_), _, ends) => Self::Hull(both(ends)),
            Expr::Relation(Relation::Recall(_), _) => Self::Within([0.0, 1.0]),
            Expr::Relation(Relation::Bond(field), _)
                if rules.bonds.fields[*field].formula.is_none() =>
            {
                Self::Within(rules.bonds.fields[*field].range.map(f64::from))
            }
            _ => Self::Within(ANY),
        }
    }

    fn interval(&self, exact: &dyn Fn(&Expr) -> f64) -> [f64; 2] {
        let ([a, b], [c, d], operation) = match self {
            Self::Exact(formula) => return [exact(formula); 2],
            Self::Within(bounds) => return *bounds,
            Self::Hull(sides) => (sides[0].interval(exact), sides[1].interval(exact), None),
            Self::Of(it, sides) => (sides[0].interval(exact), sides[1].interval(exact), Some(it)),
        };
        let ends = match operation {
            None => [a, b, c, d],
            Some(Operation::Add) => return [a + c, b + d],
            Some(Operation::Subtract) => return [a - d, b - c],
            Some(Operation::Multiply) => [a * c, a * d, b * c, b * d],
            Some(Operation::Divide) if c > 0.0 || d < 0.0 => [a / c, a / d, b / c, b / d],
            Some(_) => return ANY,
        };
        let [low, high] =
            ends.into_iter().fold([ends[0]; 2], |[low, high], it| [low.min(it), high.max(it)]);
        [low.max(ANY[0]), high.min(ANY[1])]
    }
}

impl Ceiling {
    /// Nothing if the activity has no target to seek, or if its score has no useful bound.
    pub fn of(rules: &Rules, activity: &Activity) -> Option<Self> {
        let ceiling = Self(activity.score.iter().map(|(_, term)| Bound::of(rules, term)).collect());
        let typical = ceiling.height(&|formula| formula.known().map_or(1.0, |it| it.number()));
        (activity.target.is_some() && !activity.score.is_empty() && typical < 1e9)
            .then_some(ceiling)
    }

    fn height(&self, exact: &dyn Fn(&Expr) -> f64) -> f64 {
        let most = |term: &Bound| match term {
            Bound::Exact(formula) => exact(formula),
            // A term that is none counts as 0.
            _ => term.interval(exact)[1].max(0.0),
        };
        self.0.iter().map(most).sum()
    }

    /// Whether the asker's score is sure to be under this.
    pub(super) fn is_under(&self, scope: &Scope, score: f64) -> bool {
        score.is_finite()
            && self.height(&|formula| scope.number(formula)) + SLACK * (1.0 + score.abs()) < score
    }
}
