//! What is joined to what, so that a goal that cannot be reached is known with no search.
//!
//! A *room* is all that can be walked between with no door or link, and the threshold of a door is a
//! room of its own. An *island* is the rooms that doors join.

use crate::mesh::{NOWHERE, NavMesh, split};
use crate::query::{Gate, NavQuery};
use rustc_hash::FxHashSet;
use std::cell::OnceCell;

/// In cells. An island that is smaller is left out, unless it is the largest or a link is placed on it.
const SMALLEST_ISLAND: f32 = 64.0;

#[derive(Clone, Debug, Default)]
pub(crate) struct Rooms {
    /// For each tile, the number of its first part.
    first: Vec<u32>,
    /// For each part, its room and its island. Each goes by the number of one of its parts, and an
    /// island that is left out is [`NOWHERE`].
    of_part: Vec<(u32, u32)>,
    /// From which room to which, in order, and past what.
    exits: Vec<(u32, u32, Option<Gate>)>,
    mainland: Option<u32>,
}

/// Disjoint sets, each of which goes by its least member.
#[derive(Clone)]
struct Sets(Vec<u32>);

impl Sets {
    fn find(&mut self, mut member: u32) -> u32 {
        while self.0[member as usize] != member {
            self.0[member as usize] = self.0[self.0[member as usize] as usize];
            member = self.0[member as usize];
        }
        member
    }

    fn unite(&mut self, one: u32, other: u32) {
        let (one, other) = (self.find(one), self.find(other));
        self.0[one.max(other) as usize] = one.min(other);
    }
}

impl Rooms {
    pub fn of(mesh: &NavMesh) -> Self {
        let (mut first, mut parts) = (Vec::with_capacity(mesh.tiles.len()), Vec::new());
        for tile in &mesh.tiles {
            first.push(parts.len() as u32);
            parts.extend_from_slice(&tile.baked.parts);
        }
        let (mut rooms, mut exits) = (Sets((0..parts.len() as u32).collect()), Vec::new());
        for (tile, &own) in mesh.tiles.iter().zip(&first) {
            for &(part, tile, other) in &tile.joins {
                let (from, to) = (own + u32::from(part), first[tile as usize] + u32::from(other));
                match parts[to as usize].door {
                    door if door == parts[from as usize].door => rooms.unite(from, to),
                    door => exits.push((from, to, (door != NOWHERE).then_some(Gate::Door(door)))),
                }
            }
        }
        let mut islands = rooms.clone();
        exits.iter().for_each(|&(from, to, _)| islands.unite(from, to));

        // For each island its area, and whether it is open to the air and has a placed link.
        let mut facts = vec![(0.0, false, false); parts.len()];
        for (part, number) in parts.iter().zip(0..) {
            let (area, is_free, _) = &mut facts[islands.find(number) as usize];
            (*area, *is_free) = (*area + part.area, *is_free || !part.buried);
        }
        for link in &mesh.links {
            let [from, to] = link
                .ends
                .map(|end| first[split(end.polygon).0] + u32::from(mesh.polygon(end.polygon).part));
            exits.push((from, to, Some(link.gate)));
            for part in [from, to].into_iter().filter(|_| link.gate != Gate::Ledge) {
                facts[islands.find(part) as usize].2 = true;
            }
        }
        let largest = facts.iter().zip(0..).max_by(|one, other| one.0.0.total_cmp(&other.0.0));
        let mainland = largest.map(|(_, island)| island);
        let smallest = SMALLEST_ISLAND * mesh.settings.cell_width * mesh.settings.cell_width;
        let of_part = (0..parts.len() as u32).map(|part| {
            let island = islands.find(part);
            let (area, is_free, is_linked) = facts[island as usize];
            let is_open = Some(island) == mainland || is_free && (area >= smallest || is_linked);
            (rooms.find(part), if is_open { island } else { NOWHERE })
        });
        let of_part: Vec<_> = of_part.collect();
        exits.retain(|exit| of_part[exit.1 as usize].1 != NOWHERE);
        for (from, to, _) in &mut exits {
            (*from, *to) = (of_part[*from as usize].0, of_part[*to as usize].0);
        }
        exits.sort_unstable();
        exits.dedup();
        Self { first, of_part, exits, mainland }
    }
}

impl NavMesh {
    #[inline]
    fn room_and_island(&self, polygon: u32) -> (u32, u32) {
        let part = self.rooms.first[split(polygon).0] + u32::from(self.polygon(polygon).part);
        self.rooms.of_part[part as usize]
    }

    /// Whether a polygon is on an island that was not left out.
    pub(crate) fn is_open(&self, polygon: u32) -> bool {
        self.room_and_island(polygon).1 != NOWHERE
    }

    /// Whether a polygon is on the largest island.
    pub fn is_mainland(&self, polygon: u32) -> bool {
        Some(self.room_and_island(polygon).1) == self.rooms.mainland
    }

    /// Whether there is nowhere to stand.
    pub fn is_empty(&self) -> bool {
        self.rooms.mainland.is_none()
    }
}

/// All that a walker can get to from one polygon.
pub struct Reach<'a> {
    query: NavQuery<'a>,
    room: u32,
    /// Found only once a polygon in another room is asked about.
    others: OnceCell<FxHashSet<u32>>,
}

impl<'a> NavQuery<'a> {
    /// All that this walker can get to from a polygon.
    pub fn reach(self, polygon: u32) -> Reach<'a> {
        Reach { query: self, room: self.room_and_island(polygon).0, others: OnceCell::new() }
    }
}

impl Reach<'_> {
    /// Whether there is a way to a polygon.
    pub fn includes(&self, polygon: u32) -> bool {
        let room = self.query.room_and_island(polygon).0;
        room == self.room || self.others.get_or_init(|| self.explore()).contains(&room)
    }

    fn explore(&self) -> FxHashSet<u32> {
        let exits = &self.query.mesh.rooms.exits;
        let (mut found, mut ahead) = (FxHashSet::default(), vec![self.room]);
        while let Some(room) = ahead.pop() {
            let own = exits[exits.partition_point(|exit| exit.0 < room)..].iter();
            for &(_, to, gate) in own.take_while(|exit| exit.0 == room) {
                if !found.contains(&to) && gate.is_none_or(self.query.passes) {
                    found.insert(to);
                    ahead.push(to);
                }
            }
        }
        found
    }
}
