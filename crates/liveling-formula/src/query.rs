//! Formulas that search a group: `nearest`, `count`, `mean`, `around` and their kin.

use crate::{Expr, FieldId, KindSet};

/// How many queries may lie inside one another.
pub const MOST_NESTED_QUERIES: usize = 3;

#[derive(Clone)]
pub enum Group {
    /// Everyone of these kinds but the asker.
    Kinds(KindSet),
    /// The members of the running scene, or of one of its roles.
    Cast(Option<u8>),
    /// The individuals toward whom the asker holds a bond.
    Known,
    /// A list field of a being.
    List(Expr, FieldId),
    /// What a being or thing has in its inventory.
    Inventory(Expr),
    /// Random points of open ground in a ring: its centre, then its inner and outer radius.
    Ring(Box<[Expr; 3]>),
    /// Random points of open ground in the asker's patch.
    Anywhere,
    /// Random points of open ground in one of the world's areas.
    Area(usize),
}

/// How a query turns its candidates into one value.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fold {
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
pub struct Query {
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
            Group::List(owner, _) | Group::Inventory(owner) => std::slice::from_ref(owner),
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
}
