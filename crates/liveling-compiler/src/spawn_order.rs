//! Works out the order in which kinds are placed.

use liveling_formula::{Expr, Group, KindId, KindSet};
use liveling_sim::world::{Kind, Rules};

/// Things come first, so that beings can be given one as they are rolled. Among things and among
/// beings the order is as written, but one whose birth looks for others comes after them.
pub(crate) fn spawn_order(rules: &Rules) -> Vec<KindId> {
    let mut order = Order { rules, begun: KindSet::EMPTY, spawn_order: Vec::new() };
    for thing in [true, false] {
        rules.kinds_where(|kind| kind.thing == thing).iter().for_each(|id| order.enter(id));
    }
    order.spawn_order
}

struct Order<'r> {
    rules: &'r Rules,
    /// Those that have entered, or are waiting for others to.
    begun: KindSet,
    spawn_order: Vec<KindId>,
}

impl Order<'_> {
    fn enter(&mut self, id: KindId) {
        if self.begun.contains(id) {
            return;
        }
        self.begun = self.begun | KindSet::of(id);
        let kind = &self.rules.kinds[id.index()];
        let present = self.rules.kinds_where(is_present);
        let peers = self.rules.kinds_where(|other| other.thing == kind.thing);
        for sought in sought(self.rules, kind).into_iter().filter(|_| is_present(kind)) {
            // A search that already has someone to find changes nothing.
            if !(sought & present).overlaps(self.begun) {
                (sought & present & peers).iter().for_each(|other| self.enter(other));
            }
        }
        self.spawn_order.push(id);
    }
}

/// Whether any may be there at the start.
fn is_present(kind: &Kind) -> bool {
    !kind.members.is_empty() || kind.count.known().is_none_or(|count| count.number() > 0.0)
}

/// The kinds that each search or name in a kind's birth looks for.
fn sought(rules: &Rules, kind: &Kind) -> Vec<KindSet> {
    let starts = kind.fields.iter().flatten().flat_map(|field| &field.start);
    let members = kind.members.iter().map(|&index| &rules.individuals[index as usize]);
    let own = members
        .flat_map(|it| it.at.iter().chain(&it.facing).chain(it.fields.iter().flat_map(|it| &it.1)));
    let mut sought = Vec::new();
    for formula in [&kind.count, &kind.at].into_iter().chain(&kind.facing).chain(starts).chain(own)
    {
        formula.any(&mut |part| {
            match part {
                Expr::Individual(index) => {
                    sought.push(KindSet::of(rules.individuals[*index as usize].kind))
                }
                Expr::Placed(other) => sought.push(KindSet::of(*other)),
                Expr::Query(query) if let Group::Kinds(kinds) = query.group => sought.push(kinds),
                _ => {}
            }
            false
        });
    }
    sought.dedup();
    sought
}
