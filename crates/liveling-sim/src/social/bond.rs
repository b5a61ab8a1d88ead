//! Bonds: what one being holds about another being, a thing, a kind or an activity.

use super::Memory;
use crate::eval::Scope;
use crate::world::{Blank, Trimmed, World, WorldMut};
use liveling_formula::{Expr, Id, KindId, KindSet, Row, Symbol, Tick, Value};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

/// One of the numbers that every bond has.
pub struct BondField {
    pub name: String,
    /// Toward a stranger. It is also what a stored value fades back to.
    pub start: f32,
    pub range: [f32; 2],
    /// Seconds in which it fades half of the way.
    pub half_life: Option<f32>,
    /// The stored field toward which it fades, in place of its start.
    pub toward: Option<usize>,
    /// Whether a change is made on both sides.
    pub shared: bool,
    /// If it is derived, its formula, whose one local is the bond's subject.
    pub formula: Option<Expr>,
}

impl BondField {
    /// Its value among a bond's `values`, once only the share `left` of the way to its rest remains.
    pub(crate) fn faded(&self, values: &[f32], index: usize, left: f32) -> f32 {
        let rest = self.toward.map(|other| values[other].clamp(self.range[0], self.range[1]));
        let rest = rest.unwrap_or(self.start);
        rest + (values[index] - rest) * left
    }
}

#[derive(Default)]
pub struct BondRules {
    /// Those that are stored come first.
    pub fields: Vec<BondField>,
    /// How much a bond matters. The one that matters least makes room for a new one.
    pub worth: Option<Expr>,
    /// Each activity and scene that has a group, with that group.
    pub groups: Vec<(Symbol, Symbol)>,
}

impl BondRules {
    pub fn stored(&self) -> impl Iterator<Item = &BondField> {
        self.fields.iter().take_while(|field| field.formula.is_none())
    }
}

/// Whom or what a bond is toward.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Subject(pub Value);

impl Subject {
    /// A kind is written as an id of a generation that no row reaches.
    const KIND: u64 = 0xffff_fffe << 32;
    /// So is an activity, a scene or a group of them.
    const DOING: u64 = 0xffff_fffd << 32;

    pub fn of_behaviour(name: Symbol) -> Self {
        Self(Value(Self::DOING | u64::from(name.0)))
    }

    pub fn doing(self) -> Option<Symbol> {
        (self.0.0 >> 32 == Self::DOING >> 32).then(|| self.0.symbol())
    }

    pub fn of_kind(kind: KindId) -> Self {
        Self(Value(Self::KIND | u64::from(kind.0)))
    }

    pub fn kind(self) -> Option<KindId> {
        (self.0.0 & !0xff == Self::KIND).then_some(KindId(self.0.0 as u8))
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Bond {
    pub toward: Subject,
    /// When its values last changed. They have faded since.
    pub touched: Tick,
    pub pinned: bool,
    pub values: SmallVec<[f32; 2]>,
}

/// All that one being holds about others.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Relations {
    pub bonds: Vec<Bond>,
    pub memories: Vec<Memory>,
}

impl Blank for Relations {
    fn is_blank(&self) -> bool {
        self.bonds.is_empty() && self.memories.is_empty()
    }
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct AllRelations {
    /// Whether nobody remembers anything, for comparing a world with itself.
    pub off: bool,
    /// It reaches only as far as the last row that has had a bond, so a world with none pays nothing.
    pub rows: Trimmed<Relations>,
}

impl AllRelations {
    pub fn clear(&mut self, row: Row) {
        self.rows.kept_mut(row).map(std::mem::take);
    }
}

impl Scope<'_> {
    /// A field of a being's bond. With none toward an individual, the bond toward its kind counts,
    /// and with none toward an activity, the bond toward its group.
    pub fn bond(&self, row: Row, subject: Subject, field: usize) -> Value {
        let world = self.world;
        match &world.rules.bonds.fields[field].formula {
            Some(formula) => self.as_row(row).with_locals(&[subject.0]).eval(formula),
            None => stored(world, bond_for(world, row, subject), field).into(),
        }
    }
}

fn kinds_of(world: &World, subject: Subject) -> Option<KindSet> {
    let away = |id: Id| world.state.absent.contains_key(&id).then_some(world.rules.visitor);
    let present = |id: Id| world.row(id).map(|row| world.state.rows.kind[row]);
    let kind = |id: Id| present(id).or_else(|| away(id)).map(KindSet::of);
    let family = |kind: KindId| world.rules.kinds.get(kind.index()).map(|kind| kind.family);
    subject.kind().map_or_else(|| kind(subject.0.id()?), family)
}

fn exists(world: &World, subject: Subject) -> bool {
    subject.doing().is_some() || kinds_of(world, subject).is_some()
}

fn bond_for(world: &World, row: Row, subject: Subject) -> Option<&Bond> {
    let bonds = world.bonds(row);
    bonds.iter().find(|bond| bond.toward == subject).or_else(|| {
        if let Some(doing) = subject.doing() {
            let (_, group) = world.rules.bonds.groups.iter().find(|pair| pair.0 == doing)?;
            return bonds.iter().find(|bond| bond.toward == Subject::of_behaviour(*group));
        }
        let covers = |bond: &Bond| {
            let family =
                kinds_of(world, Some(bond.toward).filter(|toward| toward.kind().is_some())?)?;
            kinds_of(world, subject)?.without(family).is_empty().then(|| family.iter().count())
        };
        let general = bonds.iter().filter_map(|bond| Some((covers(bond)?, bond)));
        general.min_by_key(|(breadth, _)| *breadth).map(|(_, bond)| bond)
    })
}

pub(crate) fn stored(world: &World, bond: Option<&Bond>, index: usize) -> f32 {
    let field = &world.rules.bonds.fields[index];
    let Some(bond) = bond else { return field.start };
    let left = |half_life| libm::exp2f(-(world.now().since(bond.touched) as f32) / half_life);
    field.half_life.map_or(bond.values[index], |it| field.faded(&bond.values, index, left(it)))
}

/// The bond toward this subject with its values brought up to date, made if there was none.
/// Nothing if the being can hold no more.
pub(crate) fn touch(world: &mut World, row: Row, toward: Subject) -> Option<&mut Bond> {
    let room = world.kind(row).capacities.bonds;
    if world.state.relations.off
        || room == 0
        || !exists(world, toward)
        || toward.0 == world.id(row).into()
    {
        return None;
    }
    let like = bond_for(world, row, toward);
    let values =
        (0..world.rules.bonds.stored().count()).map(|field| stored(world, like, field)).collect();
    let pinned = like.is_some_and(|bond| bond.toward == toward && bond.pinned);
    let bond = Bond { toward, touched: world.now(), pinned, values };

    let known = world.bonds(row).iter().position(|bond| bond.toward == toward);
    if known.is_none() && world.bonds(row).len() >= room {
        forget(world, row, least(world, row)?);
    }
    let bonds = &mut world.state.relations.rows[row].bonds;
    make_room(bonds, room);
    let at = known.unwrap_or(bonds.len());
    Row::at(at).clear(bonds, bond);
    bonds.get_mut(at)
}

/// Lets a full list double, up to the `most` that it may have.
pub(super) fn make_room<T>(list: &mut Vec<T>, most: usize) {
    if list.len() == list.capacity() {
        list.reserve_exact(most.saturating_sub(list.len()).min(list.len().max(1)));
    }
}

/// A bond toward someone who has gone for good goes first. Of equal worth, the older goes.
pub(crate) fn least(world: &World, row: Row) -> Option<Subject> {
    let scope = world.scope(row);
    let worth = |bond: &Bond| match (exists(world, bond.toward), &world.rules.bonds.worth) {
        (false, _) => f64::NEG_INFINITY,
        (_, Some(worth)) => scope.with_locals(&[bond.toward.0]).number(worth),
        (_, None) => 0.0,
    };
    let loose = world.bonds(row).iter().filter(|bond| !bond.pinned).map(|bond| (worth(bond), bond));
    let least = loose.min_by(|a, b| a.0.total_cmp(&b.0).then(a.1.touched.cmp(&b.1.touched)));
    least.map(|(_, bond)| bond.toward)
}

/// Drops a bond, and the memories behind it.
pub(crate) fn forget(world: &mut World, row: Row, subject: Subject) {
    if let Some(own) = world.state.relations.rows.kept_mut(row) {
        own.bonds.retain(|bond| bond.toward != subject);
        own.memories.retain(|memory| Value::from(memory.about) != subject.0);
    }
}

pub(crate) fn set(world: &mut WorldMut, row: Row, toward: Subject, index: usize, value: Value) {
    let field = &world.rules.bonds.fields[index];
    let value = value.single().clamp(field.range[0], field.range[1]);
    let other = toward.0.id().and_then(|id| world.row(id)).filter(|_| field.shared);
    let back = other.map(|other| (other, Subject(world.id(row).into())));
    for (row, toward) in [(row, toward)].into_iter().chain(back) {
        if let Some(bond) = touch(world, row, toward) {
            bond.values[index] = value;
        }
    }
}
