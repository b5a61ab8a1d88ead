//! What is joined to what, so that a goal that cannot be reached is known with no search.
//!
//! A *room* is all that can be walked between with no door or link, and the threshold of a door is a
//! room of its own. An *island* is the rooms that doors join.

use crate::mesh::{NOWHERE, NavMesh, Spot, split};
use crate::part_graph::{PartGraph, Way, between};
use crate::query::Gate;
use std::sync::Arc;

/// In cells. An island that is smaller is left out, unless it is the largest or a link is placed on it.
const SMALLEST_ISLAND: f32 = 64.0;

/// A part's room and its island. An island that is left out is [`NOWHERE`].
type Label = (u32, u32);

#[derive(Clone, Debug, Default)]
pub(crate) struct Rooms {
    /// For each tile, the number of its first part.
    first: Vec<u32>,
    /// Each room and island goes by the number of one of its parts. A tile that is baked again may
    /// have its parts added at the end.
    of_part: Vec<Label>,
    /// Once that is so long, too much of it is out of use.
    most_parts: usize,
    /// From which room to which, in order, and past what.
    pub exits: Vec<Way>,
    /// The same, to which room from which.
    pub entrances: Vec<Way>,
    mainland: Option<u32>,
}

impl NavMesh {
    /// Works out its rooms. It is a copy of the `earlier`, but for some tiles that were `baked` and
    /// all that they `touch`. If those join up as they did, no others are looked at.
    pub(crate) fn find_rooms(&mut self, earlier: &Self, baked: &[u32], touched: &[u32]) {
        if self.carry_rooms_over(earlier, baked, touched).is_none() {
            let (rooms, lead) = Rooms::of(self);
            (self.rooms, self.lead) = (Arc::new(rooms), lead);
        }
    }

    /// Each piece of a room in these tiles takes the label of its twin in the earlier mesh. Only the
    /// mainland's may differ in area, and only pockets that are left out may come or go.
    fn carry_rooms_over(&mut self, earlier: &Self, baked: &[u32], touched: &[u32]) -> Option<()> {
        let old = &*earlier.rooms;
        (old.of_part.len() < old.most_parts).then_some(())?;
        let place_of = |tile: u32| touched.binary_search(&tile).ok();
        let [now, was] = [&*self, earlier].map(|mesh| PartGraph::of(mesh, touched, &place_of));
        let labels = touched.iter().enumerate().flat_map(|(at, &tile)| {
            (0..was.parts_of(at).len()).map(move |part| old.label(tile as usize, part))
        });
        let labels: Vec<_> = labels.collect();
        let is_kept = |at: usize| baked.binary_search(&touched[at]).is_err();
        let [twins, former] = now.twins(&was, &is_kept)?;

        let mut lead = earlier.lead;
        for room in was.rooms() {
            let (island, twin) = (labels[room].1, former[room].map(|it| now.facts[it]));
            match twin {
                Some(twin) if Some(island) == old.mainland => {
                    lead += twin.area - was.facts[room].area
                }
                Some(twin) => (twin == was.facts[room]).then_some(())?,
                None => (island == NOWHERE).then_some(())?,
            }
        }
        let mut pockets = now.rooms().filter(|&room| twins[room].is_none());
        (lead > SMALLEST_ISLAND && pockets.all(|room| now.facts[room].area < SMALLEST_ISLAND))
            .then_some(())?;
        let label = |part: usize| {
            let room = now.room_of[part] as usize;
            twins[room].map_or(((old.of_part.len() + room) as u32, NOWHERE), |twin| labels[twin])
        };
        (between(&now.ways, &|part| label(part).0) == between(&was.ways, &|part| labels[part].0))
            .then_some(())?;

        if now.first != was.first || (0..labels.len()).any(|part| label(part) != labels[part]) {
            let rooms = Arc::make_mut(&mut self.rooms);
            for (&tile, &first) in touched.iter().zip(&now.first) {
                rooms.first[tile as usize] = old.of_part.len() as u32 + first;
            }
            rooms.of_part.extend((0..now.room_of.len()).map(label));
        }
        self.lead = lead;
        self.linked_rooms().eq(earlier.linked_rooms()).then_some(())
    }

    /// For each link, the room at each end.
    fn linked_rooms(&self) -> impl Iterator<Item = ([u32; 2], Gate)> {
        let room = |end: Spot| self.room_and_island(end.polygon).0;
        self.links.iter().map(move |link| (link.ends.map(room), link.gate))
    }
}

impl Rooms {
    #[inline]
    fn label(&self, tile: usize, part: usize) -> Label {
        self.of_part[self.first[tile] as usize + part]
    }

    /// With the area that the mainland could lose and still be the largest by far.
    fn of(mesh: &NavMesh) -> (Self, f32) {
        let all: Vec<_> = (0..mesh.grid.count()).collect();
        let graph = PartGraph::of(mesh, &all, &|tile| Some(tile as usize));
        let (island_of, facts) = graph.islands();
        let PartGraph { first, room_of, ways: mut exits, .. } = graph;
        let mut is_linked = vec![false; facts.len()];
        for link in &mesh.links {
            let part =
                |end: Spot| first[split(end.polygon).0] + u32::from(mesh.polygon(end.polygon).part);
            let [from, to] = link.ends.map(part);
            exits.push((from, to, Some(link.gate)));
            for part in [from, to].into_iter().filter(|_| link.gate != Gate::Ledge) {
                is_linked[island_of[part as usize] as usize] = true;
            }
        }
        let largest =
            facts.iter().zip(0..).max_by(|one, other| one.0.area.total_cmp(&other.0.area));
        let mainland = largest.map(|(_, island)| island);
        let others = facts.iter().zip(0..).filter(|it| Some(it.1) != mainland).map(|it| it.0.area);
        let lead = largest.map_or(0.0, |it| 0.9 * it.0.area - others.fold(0.0, f32::max));
        let of_part = room_of.iter().zip(island_of).map(|(&room, island)| {
            let (own, is_linked) = (facts[island as usize], is_linked[island as usize]);
            let is_worth_keeping = !own.buried && (own.area >= SMALLEST_ISLAND || is_linked);
            (room, if Some(island) == mainland || is_worth_keeping { island } else { NOWHERE })
        });
        let of_part: Vec<_> = of_part.collect();
        exits.retain(|exit| of_part[exit.1 as usize].1 != NOWHERE);
        let exits = between(&exits, &|part| of_part[part].0);
        let mut entrances: Vec<_> =
            exits.iter().map(|&(from, to, gate)| (to, from, gate)).collect();
        entrances.sort_unstable();
        let most_parts = if of_part.is_empty() { 0 } else { 2 * of_part.len() + 1000 };
        (Self { first, of_part, most_parts, exits, entrances, mainland }, lead)
    }
}

impl NavMesh {
    #[inline]
    pub(crate) fn room_and_island(&self, polygon: u32) -> (u32, u32) {
        self.rooms.label(split(polygon).0, self.polygon(polygon).part.into())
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
