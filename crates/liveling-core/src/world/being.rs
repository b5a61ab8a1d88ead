//! Reads one being or thing.

use super::{Id, Row, World};
use crate::body::Design;
use crate::formula::{Scope, Type, Value};
use glam::Vec2;

/// A being or a thing, as it is now.
#[derive(Clone, Copy)]
pub struct Being<'a> {
    pub(crate) world: &'a World,
    pub(crate) row: Row,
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
    pub fn get(&self, id: Id) -> Option<Being<'_>> {
        self.row(id).map(|row| Being { world: self, row })
    }

    /// Its field `name` if that is set, and otherwise the name that it was dealt.
    pub(crate) fn name(&self, row: Row) -> String {
        let given = self.rules.field_named("name").map(|field| self.scope(row).field(row, field));
        let given = self.text(given.unwrap_or(Value::NONE).symbol());
        let visitor = self.state.visitors.iter().find(|visitor| visitor.1.row() == row);
        let (kind, dealt) = (self.kind(row), self.state.rows.name[row] as usize);
        if !given.is_empty() {
            given.into()
        } else if kind.placed {
            kind.key.clone()
        } else if let Some(name) = self.listed_name(row) {
            name
        } else if let Some((key, _)) = visitor {
            key.clone()
        } else if kind.thing {
            format!("the {}", kind.key.replace('_', " "))
        } else {
            format!("{} {}", kind.key, dealt + 1)
        }
    }

    /// The name that it was dealt from a list, if it was.
    pub(super) fn listed_name(&self, row: Row) -> Option<String> {
        if let Some(kept) = self.state.kept_names.get(&self.id(row)) {
            return Some(kept.clone());
        }
        let (kind, dealt) = (self.kind(row), self.state.rows.name[row] as usize);
        let names = &self.rules.name_lists[kind.names];
        let place = dealt.checked_rem(names.len())?;
        // Each patch shuffles the list in its own way.
        let dice = self.dice().with(self.state.rows.patch[row].into()).with(kind.names as u64);
        let mut order: Vec<_> = (0..names.len()).collect();
        let (_, pick, _) =
            order.select_nth_unstable_by_key(place, |&at| dice.with(at as u64).bits());
        Some(match dealt / names.len() {
            0 => names[*pick].clone(),
            round => format!("{} {}", names[*pick], round + 1),
        })
    }
}

impl<'a> Being<'a> {
    /// Its id.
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

    fn spatial(self, along: Vec2, up: f32) -> [f32; 3] {
        if self.world.rules.flat { [along.x, along.y, up] } else { [along.x, up, along.y] }
    }

    /// x east, y up and z south, in metres. In a flat world, x right and y down, in pixels.
    pub fn position(self) -> [f32; 3] {
        let at = self.world.state.motion.position[self.row];
        self.spatial(at, self.world.floor_of(self.row) + self.world.altitude(self.row))
    }

    /// The change of its position in a second, apart from the rise and fall of the ground.
    pub fn velocity(self) -> [f32; 3] {
        let motion = &self.world.state.motion;
        self.spatial(motion.velocity[self.row], motion.jump[self.row].climb(self.world.now()))
    }

    /// How fast it is going along the ground.
    pub fn speed(self) -> f32 {
        self.world.state.motion.velocity[self.row].length()
    }

    /// The unit vector that it faces along.
    pub fn heading(self) -> [f32; 3] {
        self.spatial(self.world.heading(self.row), 0.0)
    }

    /// The name of its activity or scene. Empty if it has none.
    pub fn activity(self) -> &'a str {
        self.world.text(self.world.state.minds.doing[self.row])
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
        let playing = self.world.state.cues.playing.get(&(self.id(), 0))?;
        Some(&self.world.rules.choreography.gestures[usize::from(playing.gesture)].name)
    }

    /// Who carries it.
    pub fn holder(self) -> Option<Id> {
        self.world.state.hands.holder[self.row]
    }

    /// A numeric field, in base units, if it has one of this name.
    pub fn number(self, field: &str) -> Option<f64> {
        let rules = &self.world.rules;
        let field = rules.field_named(field).filter(|id| rules.fields[id.index()].is_numeric())?;
        let value = self.world.scope(self.row).field(self.row, field);
        (!value.is_none()).then(|| value.raw())
    }

    /// Any field that lives in the world, as a person would read it.
    pub fn field(self, name: &str) -> Option<String> {
        let (world, row) = (self.world, self.row);
        let id = world.rules.field_named(name)?;
        let field = Some(&world.rules.fields[id.index()]).filter(|field| !field.in_view)?;
        world.kind(row).fields[id.index()].as_ref()?;
        Some(match field.most {
            Some(_) => world.describe_all(world.list(row, id), &field.of),
            None => world.describe(world.scope(row).field(row, id), &field.of),
        })
    }

    /// The being or thing that a field refers to, if it is still there.
    pub fn reference(self, field: &str) -> Option<Self> {
        let rules = &self.world.rules;
        let id = rules.field_named(field)?;
        let field = &rules.fields[id.index()];
        let refers = matches!(field.of, Type::Being(_)) && field.most.is_none();
        self.world.get(refers.then(|| self.world.scope(self.row).field(self.row, id))?.id()?)
    }

    /// What its body is made from, if it has one.
    pub fn design(self) -> Option<Design> {
        let scope =
            Scope { dice: Some(self.world.own_dice(self.row)), ..self.world.scope(self.row) };
        self.world.kind(self.row).body.as_ref().map(|body| body.design(&scope))
    }
}
