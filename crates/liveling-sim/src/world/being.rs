//! Reads one being or thing.

use super::{ANONYMOUS, World};
use crate::motion::walkers::footing;
use crate::motion::{hosted, inventory};
use crate::world::{individuals, privacy};
use liveling_formula::{Id, Occupant, Row, Symbol, Value};
use std::fmt;

/// A being or a thing, as it is now.
#[derive(Clone, Copy)]
pub struct Being<'a> {
    pub(crate) world: &'a World,
    pub(crate) row: Row,
}

impl fmt::Debug for Being<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        (out.debug_struct("Being").field("id", &self.id()).field("name", &self.name()))
            .field("kind", &self.kind())
            .finish_non_exhaustive()
    }
}

impl World {
    /// Every being and every thing.
    pub fn all(&self) -> impl Iterator<Item = Being<'_>> {
        self.occupied().map(|row| Being { world: self, row })
    }

    /// Everyone who is not a thing.
    pub fn beings(&self) -> impl Iterator<Item = Being<'_>> {
        self.all().filter(|being| !being.is_thing())
    }

    /// How many [`Self::beings`] there are.
    pub fn being_count(&self) -> usize {
        let kinds = self.rules.kinds.iter().zip(&self.headcount);
        kinds.filter(|(kind, _)| !kind.thing).map(|(_, &count)| count as usize).sum()
    }

    /// The being or thing with this id, if it is still there.
    #[inline]
    pub fn get(&self, id: Id) -> Option<Being<'_>> {
        self.row(id).map(|row| Being { world: self, row })
    }

    /// The first being or thing with this name, or with this key in the cast or among a kind's `members`.
    pub fn find(&self, name: &str) -> Option<Being<'_>> {
        let is_keyed = |it: &Being| {
            let kind = self.kind(it.row);
            kind.placed && kind.key == name
                || individuals::of(self, it.row).is_some_and(|it| it.key == name)
        };
        self.all().find(is_keyed).or_else(|| self.all().find(|it| it.name() == name))
    }

    /// The being or thing in a row that is occupied.
    pub fn occupant(&self, row: Row) -> Being<'_> {
        Being { world: self, row }
    }

    /// Its field `name`, which is empty if it has none.
    pub(super) fn given_name(&self, row: Row) -> Symbol {
        let given = self.rules.field_named("name").map(|field| self.scope(row).field(row, field));
        given.unwrap_or(Value::NONE).symbol()
    }

    /// Its field `name` if that is set, and otherwise the name that it was dealt.
    pub fn name(&self, row: Row) -> String {
        let given = privacy::readable(self, self.given_name(row));
        let visitor = self.state.visitors.iter().find(|visitor| visitor.1.row() == row);
        let (kind, dealt) = (self.kind(row), self.state.rows.name[row] as usize);
        if !given.is_empty() {
            given.into()
        } else if kind.placed {
            kind.key.clone()
        } else if let Some(name) = individuals::of(self, row).and_then(|it| it.name.clone()) {
            name
        } else if let Some(name) = self.listed_name(row) {
            name
        } else if let Some((key, _)) = visitor {
            if key.starts_with(ANONYMOUS) { format!("Visitor {}", dealt + 1) } else { key.clone() }
        } else if kind.thing {
            format!("the {}", kind.key.replace('_', " "))
        } else {
            format!("{} {}", kind.key, dealt + 1)
        }
    }

    /// The name of one who is there, is a visitor who is away, or has gone in this very step.
    pub fn name_of(&self, id: Id) -> Option<String> {
        let away = || self.state.absent.get(&id).map(|absent| absent.name.clone());
        let present = self.row(id).map(|row| self.name(row));
        present
            .or_else(away)
            .or_else(|| self.event_log.name_of_departed(id, privacy::has_secrets(self)))
    }

    /// The name that it was dealt from a list, if it was.
    pub(super) fn listed_name(&self, row: Row) -> Option<String> {
        if let Some(kept) = self.state.kept_names.get(&self.id(row)) {
            return Some(kept.clone());
        }
        let (kind, dealt) = (self.kind(row), self.state.rows.name[row] as usize);
        let names = &self.rules.name_lists[kind.names];
        let place = dealt.checked_rem(names.len())?;
        let pick = self.name_orders.pick(self, self.state.rows.patch[row], kind.names, place);
        Some(match dealt / names.len() {
            0 => names[pick].clone(),
            round => format!("{} {}", names[pick], round + 1),
        })
    }
}

impl<'a> Being<'a> {
    /// Its id.
    #[inline]
    pub fn id(self) -> Id {
        self.world.id(self.row)
    }

    /// Its name.
    pub fn name(self) -> String {
        self.world.name(self.row)
    }

    /// The name of its kind.
    pub fn kind(self) -> &'a str {
        self.world.text(self.world.kind(self.row).symbol)
    }

    /// Whether its kind says `thing = true`.
    pub fn is_thing(self) -> bool {
        self.world.kind(self.row).thing
    }

    /// x east, y up and z south, in metres. In a flat world, x right and y down, in pixels.
    pub fn position(self) -> [f32; 3] {
        let at = self.world.state.motion.position[self.row];
        self.world
            .spatial(at, footing::floor_of(self.world, self.row) + self.world.altitude(self.row))
    }

    /// The change of its position in a second, apart from the rise and fall of the ground.
    pub fn velocity(self) -> [f32; 3] {
        let motion = &self.world.state.motion;
        self.world.spatial(motion.velocity[self.row], self.world.climb(self.row))
    }

    /// How fast it is going along the ground.
    pub fn speed(self) -> f32 {
        self.world.state.motion.velocity[self.row].length()
    }

    /// The unit vector that it faces along.
    #[inline]
    pub fn heading(self) -> [f32; 3] {
        self.world.spatial(self.world.heading(self.row), 0.0)
    }

    /// How far it reaches from its position along the ground, as its kind gives it.
    pub fn radius(self) -> f32 {
        self.world.radius(self.row)
    }

    /// The name of its activity or scene, if it has one.
    pub fn activity(self) -> Option<&'a str> {
        Some(self.world.text(self.world.state.minds.doing[self.row])).filter(|it| !it.is_empty())
    }

    /// Everyone in its scene, itself included. Empty if it is in none.
    pub fn scene(self) -> impl Iterator<Item = Id> {
        self.world.scene_of(self.row).into_iter().flat_map(|scene| scene.ids())
    }

    /// What it carries.
    pub fn holding(self) -> Option<Id> {
        self.world.state.hands.holding[self.row]
    }

    /// The name of the clip that a step is playing on its layer `body`.
    pub fn clip(self) -> Option<&'a str> {
        Some(&self.world.rules.clips[usize::from(self.world.performing[self.row]?)].name)
    }

    /// What it has in its inventory, oldest first.
    pub fn inventory(self) -> impl Iterator<Item = Id> {
        inventory::items(self.world, self.row).iter().map(|&item| self.world.id(item))
    }

    /// Whether it is in an inventory, and so is not to be drawn.
    pub fn is_stowed(self) -> bool {
        inventory::is_stowed(self.world, self.row)
    }

    /// Who carries it, in a hand or in an inventory.
    pub fn holder(self) -> Option<Id> {
        self.world.state.hands.holder[self.row]
    }
}

/// All that its [`Being::position`] follows from, which is much cheaper to read than the height of its floor.
#[inline]
pub fn position_key(Being { world, row }: Being) -> [f32; 4] {
    let (at, floor) = (world.state.motion.position[row], hosted::hosted_floor(world, row));
    [at.x, at.y, world.altitude(row), floor.unwrap_or_else(|| footing::floor_hint(world, row))]
}

impl Occupant for Being<'_> {
    #[inline]
    fn row(self) -> Row {
        self.row
    }

    fn generation(self) -> u32 {
        self.id().generation()
    }
}
