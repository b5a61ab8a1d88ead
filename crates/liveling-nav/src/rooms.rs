//! What is joined to what, so that a goal that cannot be reached is known with no search.
//!
//! A *room* is all that can be walked between with no door or link, and the threshold of a door is a
//! room of its own. An *island* is the rooms that doors join.

use crate::mesh::{NOWHERE, NavMesh, Spot, split};
use crate::query::{Gate, NavQuery};
use rustc_hash::{FxHashMap, FxHashSet};
use std::cell::RefCell;
use std::sync::Arc;

/// In cells. An island that is smaller is left out, unless it is the largest or a link is placed on it.
const SMALLEST_ISLAND: f32 = 64.0;

type Way = (u32, u32, Option<Gate>);

#[derive(Debug, Default)]
pub(crate) struct Rooms {
    /// For each tile, the number of its first part.
    first: Vec<u32>,
    /// For each part, its room and its island. Each goes by the number of one of its parts, and an
    /// island that is left out is [`NOWHERE`].
    of_part: Vec<(u32, u32)>,
    /// From which room to which, in order, and past what.
    exits: Vec<Way>,
    /// The same, to which room from which.
    entrances: Vec<Way>,
    mainland: Option<u32>,
}

impl NavMesh {
    /// Works out its rooms, unless they are sure to be those of the mesh that it is a copy of, but
    /// for these tiles. A crate that is moved in the open changes only the area of the mainland.
    pub(crate) fn find_rooms(&mut self, earlier: &Self, touched: &[u32]) {
        let mut lost = 0.0;
        let is_alike = |&tile: &u32| {
            let [now, then] = [&*self, earlier].map(|mesh| &mesh.tiles[tile as usize]);
            let parts = now.baked.parts.iter().zip(&then.baked.parts);
            let first = earlier.rooms.first[tile as usize] as usize;
            (&now.joins, now.baked.parts.len()) == (&then.joins, then.baked.parts.len())
                && parts.zip(&earlier.rooms.of_part[first..]).all(|((now, then), &(_, island))| {
                    lost += then.area - now.area;
                    (now.door, now.buried) == (then.door, then.buried)
                        && (now.area == then.area || Some(island) == earlier.rooms.mainland)
                })
        };
        let are_alike = earlier.lead > 0.0
            && touched.iter().all(is_alike)
            && self.link_parts().eq(earlier.link_parts());
        self.lead -= lost;
        if !are_alike || self.lead <= 0.0 {
            let (rooms, lead) = Rooms::of(self);
            (self.rooms, self.lead) = (Arc::new(rooms), lead);
        }
    }

    /// For each link, the tile and the part at each end.
    fn link_parts(&self) -> impl Iterator<Item = ([(usize, u16); 2], Gate)> {
        let part = |end: Spot| (split(end.polygon).0, self.polygon(end.polygon).part);
        self.links.iter().map(move |link| (link.ends.map(part), link.gate))
    }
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
    /// With the area that the mainland could lose and still be the largest by far.
    fn of(mesh: &NavMesh) -> (Self, f32) {
        let count = mesh.grid.count() as usize;
        let (mut first, mut parts) = (Vec::with_capacity(count), Vec::new());
        let mut joins = Vec::with_capacity(4 * count);
        for tile in mesh.tiles.iter() {
            let own = parts.len() as u32;
            first.push(own);
            parts.extend_from_slice(&tile.baked.parts);
            joins.extend(
                tile.joins.iter().map(|&(part, tile, to)| (own + u32::from(part), tile, to)),
            );
        }
        let (mut rooms, mut exits) = (Sets((0..parts.len() as u32).collect()), Vec::new());
        for (from, tile, other) in joins {
            let to = first[tile as usize] + u32::from(other);
            match parts[to as usize].door {
                door if door == parts[from as usize].door => rooms.unite(from, to),
                door => exits.push((from, to, (door != NOWHERE).then_some(Gate::Door(door)))),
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
        for (ends, gate) in mesh.link_parts() {
            let [from, to] = ends.map(|(tile, part)| first[tile] + u32::from(part));
            exits.push((from, to, Some(gate)));
            for part in [from, to].into_iter().filter(|_| gate != Gate::Ledge) {
                facts[islands.find(part) as usize].2 = true;
            }
        }
        let largest = facts.iter().zip(0..).max_by(|one, other| one.0.0.total_cmp(&other.0.0));
        let mainland = largest.map(|(_, island)| island);
        let others = facts.iter().zip(0..).filter(|it| Some(it.1) != mainland).map(|it| it.0.0);
        let lead = largest.map_or(0.0, |it| 0.9 * it.0.0 - others.fold(0.0, f32::max));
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
        let mut entrances: Vec<_> =
            exits.iter().map(|&(from, to, gate)| (to, from, gate)).collect();
        entrances.sort_unstable();
        (Self { first, of_part, exits, entrances, mainland }, lead)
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
    /// Whether there is a way to each other room that has been asked about.
    known: RefCell<FxHashMap<u32, bool>>,
}

impl<'a> NavQuery<'a> {
    /// All that this walker can get to from a polygon.
    pub fn reach(self, polygon: u32) -> Reach<'a> {
        Reach { query: self, room: self.room_and_island(polygon).0, known: RefCell::default() }
    }
}

impl Reach<'_> {
    /// Whether there is a way to a polygon.
    pub fn includes(&self, polygon: u32) -> bool {
        let room = self.query.room_and_island(polygon).0;
        room == self.room
            || *self.known.borrow_mut().entry(room).or_insert_with(|| self.leads_to(room))
    }

    /// Searches from both ends, always at the one with less to try. So the way into a house is
    /// found without trying every other door of its street.
    fn leads_to(&self, goal: u32) -> bool {
        let Rooms { exits, entrances, .. } = &*self.query.mesh.rooms;
        let mut ends = [Frontier::new(exits, self.room), Frontier::new(entrances, goal)];
        while let [Some(forward), Some(back)] = ends.each_ref().map(|end| end.ahead.last()) {
            if back.len() < forward.len() {
                ends.swap(0, 1);
            }
            let [own, other] = &mut ends;
            for &(_, room, gate) in own.ahead.pop().unwrap_or_default() {
                if !own.found.contains(&room) && gate.is_none_or(self.query.passes) {
                    if other.found.contains(&room) {
                        return true;
                    }
                    own.add(room);
                }
            }
        }
        false
    }
}

/// One end of a search among rooms.
struct Frontier<'a> {
    ways: &'a [Way],
    found: FxHashSet<u32>,
    /// The ways of each room that have yet to be tried.
    ahead: Vec<&'a [Way]>,
}

impl<'a> Frontier<'a> {
    fn new(ways: &'a [Way], room: u32) -> Self {
        let mut frontier = Self { ways, found: FxHashSet::default(), ahead: Vec::new() };
        frontier.add(room);
        frontier
    }

    fn add(&mut self, room: u32) {
        let rest = &self.ways[self.ways.partition_point(|way| way.0 < room)..];
        self.found.insert(room);
        self.ahead.push(&rest[..rest.partition_point(|way| way.0 == room)]);
    }
}
