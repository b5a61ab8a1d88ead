//! How the parts of some tiles join up, as if there were no other tiles.

use crate::mesh::{NOWHERE, NavMesh};
use crate::query::Gate;
use crate::tile::TilePart;
use std::ops::Range;

/// Among more rooms than this that share no part, no twins are sought.
const MOST_SINGLE: usize = 256;

/// From which part or room to which, and past what.
pub(crate) type Way = (u32, u32, Option<Gate>);

/// Parts are numbered tile after tile. A room goes by the least of its parts.
pub(crate) struct PartGraph {
    /// For each tile the number of its first part, and then how many there are.
    pub first: Vec<u32>,
    parts: Vec<TilePart>,
    pub room_of: Vec<u32>,
    /// For each room, its parts taken as one.
    pub facts: Vec<TilePart>,
    /// Between parts of different rooms.
    pub ways: Vec<Way>,
}

/// Disjoint sets, each of which goes by its least member.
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

    /// The set of each part, and for each set its parts taken as one. That is buried if all of them are.
    fn sum(mut self, parts: &[TilePart]) -> (Vec<u32>, Vec<TilePart>) {
        let mut sums = vec![TilePart { area: 0.0, door: NOWHERE, buried: true }; parts.len()];
        for (part, number) in parts.iter().zip(0..) {
            self.0[number as usize] = self.find(number);
            let sum = &mut sums[self.0[number as usize] as usize];
            *sum =
                TilePart { area: sum.area + part.area, buried: sum.buried && part.buried, ..*part };
        }
        (self.0, sums)
    }
}

impl PartGraph {
    /// `place_of` finds a tile among these.
    pub fn of(mesh: &NavMesh, tiles: &[u32], place_of: &dyn Fn(u32) -> Option<usize>) -> Self {
        let (mut first, mut parts) = (vec![0], Vec::new());
        for &tile in tiles {
            parts.extend_from_slice(&mesh.baked(tile as usize).parts);
            first.push(parts.len() as u32);
        }
        let (mut rooms, mut ways) = (Sets((0..parts.len() as u32).collect()), Vec::new());
        for (&tile, &own) in tiles.iter().zip(&first) {
            for &(part, other, offset) in &mesh.tiles[tile as usize].joined.joins {
                let Some(beyond) = place_of(tile.wrapping_add_signed(offset)) else { continue };
                let (from, to) = (own + u32::from(part), first[beyond] + u32::from(other));
                match parts[to as usize].door {
                    door if door == parts[from as usize].door => rooms.unite(from, to),
                    door => ways.push((from, to, (door != NOWHERE).then_some(Gate::Door(door)))),
                }
            }
        }
        let (room_of, facts) = rooms.sum(&parts);
        Self { first, parts, room_of, facts, ways }
    }

    /// Of the tile at a place among these.
    pub fn parts_of(&self, at: usize) -> Range<usize> {
        self.first[at] as usize..self.first[at + 1] as usize
    }

    pub fn rooms(&self) -> impl Iterator<Item = usize> {
        (0..self.parts.len()).filter(|&part| self.room_of[part] as usize == part)
    }

    /// The island of each part, and for each island its parts taken as one.
    pub fn islands(&self) -> (Vec<u32>, Vec<TilePart>) {
        let mut islands = Sets(self.room_of.clone());
        self.ways.iter().for_each(|&(from, to, _)| islands.unite(from, to));
        islands.sum(&self.parts)
    }

    /// For each room its twin in another graph of the same tiles, and the same from the other side.
    /// Twins share a part of a tile that both have, or have none such and are alike. Nothing if a
    /// room has been cut in two, or two have become one.
    pub fn twins(
        &self,
        other: &Self,
        is_in_both: &dyn Fn(usize) -> bool,
    ) -> Option<[Vec<Option<usize>>; 2]> {
        let [mut twins, mut back] = [self, other].map(|graph| vec![None; graph.parts.len()]);
        for at in (0..self.first.len() - 1).filter(|&at| is_in_both(at)) {
            for (own, its) in self.parts_of(at).zip(other.parts_of(at)) {
                let (own, its) = (self.room_of[own] as usize, other.room_of[its] as usize);
                let pair = (*twins[own].get_or_insert(its), *back[its].get_or_insert(own));
                (pair == (its, own)).then_some(())?;
            }
        }
        let mut single: Vec<_> = other.rooms().filter(|&its| back[its].is_none()).collect();
        for own in self.rooms() {
            let is_alike = |&its: &usize| other.facts[its] == self.facts[own];
            if twins[own].is_none()
                && single.len() <= MOST_SINGLE
                && let Some(its) = single.iter().position(is_alike).map(|at| single.remove(at))
            {
                (twins[own], back[its]) = (Some(its), Some(own));
            }
        }
        Some([twins, back])
    }
}

/// The ways between parts as ways between rooms, in order and once each.
pub(crate) fn between(ways: &[Way], room: &dyn Fn(usize) -> u32) -> Vec<Way> {
    let ways = ways.iter().map(|&(from, to, gate)| (room(from as usize), room(to as usize), gate));
    let mut ways: Vec<_> = ways.collect();
    ways.sort_unstable();
    ways.dedup();
    ways
}
