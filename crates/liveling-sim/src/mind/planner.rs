//! Plans: chains of activities that give what another needs.
//!
//! The search runs backward from the goal, as in Jeff Orkin's goal-oriented action planning. No plan
//! is kept: a being takes the first link, and searches again when that has ended, well or not.

use super::chooser::{self, Opportunity, Veto};
use crate::eval::Scope;
use liveling_formula::{ActivityId, Expr, Occupant, Value};

/// The most activities that one search weighs.
const MOST_WEIGHED: u32 = 256;

/// One condition of an activity's `needs`.
pub struct Need {
    /// The same for all that are written alike, in `needs` and in `gives`.
    pub fact: u16,
    pub text: String,
    pub formula: Expr,
}

#[derive(Clone, Copy)]
pub(crate) struct Link<'a> {
    pub activity: ActivityId,
    pub target: Value,
    pub gives: &'a Need,
    cost: f64,
}

/// Links in the order that they are done.
pub(crate) type Plan<'a> = Vec<Link<'a>>;

/// The link that is missing.
#[derive(Clone, Copy)]
pub(crate) struct DeadEnd<'a> {
    pub need: &'a Need,
    pub cause: Cause<'a>,
}

#[derive(Clone, Copy)]
pub(crate) enum Cause<'a> {
    /// All that give it are for other kinds, or need it themselves.
    NoWay,
    RuledOut(ActivityId, Veto<'a>),
    TooLong,
}

type Found<'a> = Result<Plan<'a>, DeadEnd<'a>>;

/// Whether all that an activity needs is so.
#[inline]
pub(crate) fn is_ready(scope: &Scope, id: ActivityId) -> bool {
    scope.world.rules.activities[id.index()].needs.iter().all(|need| scope.holds(&need.formula))
}

/// The cheapest chain that gives what a goal still needs.
pub(crate) fn search<'a>(scope: &Scope<'a>, goal: ActivityId) -> Found<'a> {
    Search { scope: *scope, weighed: 0, open: Vec::new(), circles: 0, known: Vec::new() }
        .prepare(goal)
}

/// An activity's best target, with its score. For one that is done `later`, it does not matter
/// whether there is room and a way there now.
pub(crate) fn best_target<'a>(
    scope: &Scope<'a>,
    opportunity: Opportunity<'a>,
    later: bool,
) -> Result<(Value, f64), Veto<'a>> {
    let (world, mut best) = (scope.world, Err(Veto::NoTarget));
    let activity = &world.rules.activities[opportunity.0.index()];
    let mut to_beat = (false, f64::NEG_INFINITY, None);
    chooser::weigh(
        scope,
        opportunity,
        chooser::Wanted::All,
        &mut |target, verdict| match verdict {
            Err(veto) if !(later && matches!(veto, Veto::Full | Veto::Unreachable)) => {
                best = best.or(Err(veto))
            }
            _ => {
                let score = verdict.unwrap_or_else(|_| chooser::score(scope, activity, target));
                let rank = (verdict.is_ok(), score, chooser::apart(scope, target).map(|it| -it));
                if rank > to_beat {
                    (best, to_beat) = (Ok((target, score)), rank);
                }
            }
        },
    );
    best
}

fn cost(plan: &Plan) -> f64 {
    plan.iter().map(|link| link.cost).sum()
}

struct Search<'a> {
    scope: Scope<'a>,
    weighed: u32,
    /// The facts that are being sought, from the goal down.
    open: Vec<u16>,
    /// How often a chain has come back to one of those.
    circles: u32,
    known: Vec<(u16, Found<'a>)>,
}

impl<'a> Search<'a> {
    fn prepare(&mut self, id: ActivityId) -> Found<'a> {
        let (scope, mut plan) = (self.scope, Plan::new());
        let needs = scope.world.rules.activities[id.index()].needs.iter();
        for need in needs.filter(|need| !scope.holds(&need.formula)) {
            for link in self.bring_about(need)? {
                if plan.iter().all(|earlier| earlier.activity != link.activity) {
                    plan.push(link);
                }
            }
        }
        Ok(plan)
    }

    fn bring_about(&mut self, need: &'a Need) -> Found<'a> {
        let mut best = Err(DeadEnd { need, cause: Cause::NoWay });
        if let Some((_, found)) = self.known.iter().find(|known| known.0 == need.fact) {
            return found.clone();
        } else if self.open.contains(&need.fact) {
            self.circles += 1;
            return best;
        }
        self.open.push(need.fact);
        let (world, circles) = (self.scope.world, self.circles);
        let is_mine = |who| self.scope.me.is_some_and(|me| world.is(me.row(), who));
        let givers = world
            .rules
            .activities
            .iter()
            .zip(0..)
            .filter(|(it, _)| it.gives.contains(&need.fact) && is_mine(it.who));
        for id in givers.map(|(_, id)| ActivityId(id)).collect::<Vec<_>>() {
            best = match (best, self.by_way_of(id, need)) {
                (Ok(old), Ok(new)) if cost(&new) < cost(&old) => Ok(new),
                (Err(_), Ok(new)) => Ok(new),
                (Err(DeadEnd { cause: Cause::NoWay, .. }), new) => new,
                (old, _) => old,
            };
        }
        self.open.pop();
        // What failed by going in a circle may work when it is sought for something else.
        if best.is_ok() || self.circles == circles {
            self.known.push((need.fact, best.clone()));
        }
        best
    }

    fn by_way_of(&mut self, id: ActivityId, need: &'a Need) -> Found<'a> {
        if self.weighed == MOST_WEIGHED {
            return Err(DeadEnd { need, cause: Cause::TooLong });
        }
        self.weighed += 1;
        let (scope, later) = (self.scope, !is_ready(&self.scope, id));
        let (target, _) = best_target(&scope, (id, None), later)
            .map_err(|veto| DeadEnd { need, cause: Cause::RuledOut(id, veto) })?;
        let mut plan = self.prepare(id)?;
        let cost = scope.world.rules.activities[id.index()].cost.as_ref();
        let cost = cost.map_or(1.0, |cost| scope.with_locals(&[target]).number(cost).max(0.0));
        plan.push(Link { activity: id, target, gives: need, cost });
        Ok(plan)
    }
}
