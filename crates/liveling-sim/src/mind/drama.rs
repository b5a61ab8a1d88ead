//! The chooser that passes every opportunity through a row of filters, each of which orders the
//! list and keeps its top. The method is that of Tale of Tales' Drama Princess.

use super::chooser::Choice;
use crate::eval::Scope;
use crate::mind::chooser;
use crate::world::World;
use liveling_formula::{ActivityId, Expr};
use smallvec::SmallVec;

/// The local in which a filter reads the activity or scene that it judges.
pub const OPTION: u16 = 1;

pub struct Filter {
    pub name: String,
    pub keeps: usize,
    /// Named terms, which are added up.
    pub by: Vec<(String, Expr)>,
}

/// A filter's terms for one opportunity, each with its name.
pub(super) type Terms<'a> = SmallVec<[(&'a str, f64); 8]>;

/// Shows `watch` all that is possible, then what each filter kept, best first.
pub(crate) fn filter(
    world: &World,
    scope: &Scope,
    options: &[ActivityId],
    filters: &[Filter],
    mut watch: impl FnMut(Option<usize>, &[Choice]),
) -> Option<Choice> {
    let mut list = SmallVec::<[Choice; 128]>::new();
    for &activity in options {
        chooser::weigh(scope, (activity, None), chooser::Wanted::All, &mut |target, verdict| {
            list.extend(verdict.map(|_| Choice::new(activity, target, Some(0.0))));
        });
    }
    watch(None, &list);
    for (index, filter) in filters.iter().enumerate() {
        for choice in &mut list {
            let terms = terms(world, scope, *choice, &filters[index..]);
            choice.score = Some(terms.iter().map(|term| term.1).sum());
        }
        let rank = |choice: &Choice| (choice.activity.0, choice.target.0);
        list.sort_unstable_by(|one, other| {
            let [ours, theirs] = [one, other].map(|choice| choice.score.unwrap_or(0.0));
            theirs.total_cmp(&ours).then(rank(one).cmp(&rank(other)))
        });
        list.truncate(filter.keeps);
        watch(Some(index), &list);
    }
    list.first().copied()
}

/// The terms of the first of these filters. The last of all adds the activity's own `score`.
pub(crate) fn terms<'a>(
    world: &'a World,
    scope: &Scope,
    Choice { activity, target, .. }: Choice,
    filters: &'a [Filter],
) -> Terms<'a> {
    let dice = Some(scope.dice(activity.0.into()).with(target.0));
    let activity = &world.rules.activities[activity.index()];
    let locals = [target, activity.proposes.unwrap_or(activity.symbol).into()];
    let mut scope = scope.with_locals(&locals);
    scope.dice = dice;
    let own = activity.score.iter().filter(|_| filters.len() == 1);
    let terms = filters.iter().take(1).flat_map(|filter| &filter.by).chain(own);
    terms.map(|(name, term)| (name.as_str(), scope.number(term))).collect()
}
