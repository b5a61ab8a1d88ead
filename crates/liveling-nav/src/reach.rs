//! What one walker can get to, found among rooms and not among polygons.

use crate::part_graph::Way;
use crate::query::NavQuery;
use crate::rooms::Rooms;
use rustc_hash::{FxHashMap, FxHashSet};
use std::cell::RefCell;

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
