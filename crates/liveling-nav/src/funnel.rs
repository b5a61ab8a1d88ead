//! Pulls a corridor of polygons taut.
//!
//! Within ground of one cost this is the funnel of Lee and Preparata (1984). Where the cost
//! changes the line is pinned, and each pin slides along its edge to where the line is cheapest.

use crate::mesh::{NavMesh, Spot};
use crate::search::Passage;
use glam::Vec2;
use std::mem::replace;

/// How many times the pins slide.
const ROUNDS: usize = 3;

/// An edge to pass through.
#[derive(Clone, Copy)]
struct Portal {
    /// On the left and on the right of whoever passes.
    ends: [Vec2; 2],
    /// The polygon before it.
    polygon: u32,
    /// Where the line passes, if the cost changes here.
    pin: Option<Vec2>,
    /// Before it and after it.
    costs: [f32; 2],
}

#[derive(Default)]
pub(super) struct Funnel {
    portals: Vec<Portal>,
    /// The line's corners after its start, each with its portal.
    line: Vec<(Vec2, usize)>,
}

impl Funnel {
    /// The corners after `from`, the last of which is `to`, each with the cost of its leg.
    pub fn pull(
        &mut self,
        mesh: &NavMesh,
        from: Spot,
        corridor: &[Passage],
        to: Spot,
    ) -> impl Iterator<Item = (Spot, f32)> {
        self.portals.clear();
        self.portals.extend(corridor.iter().filter_map(|&passage| {
            let Passage::Portal { ends, polygons, at } = passage else { return None };
            let costs = polygons.map(|it| mesh.polygon(it).cost);
            Some(Portal {
                ends,
                polygon: polygons[0],
                costs,
                pin: (costs[0] != costs[1]).then_some(at),
            })
        }));
        let pinned = self.portals.iter().any(|portal| portal.pin.is_some());
        self.portals.push(Portal {
            ends: [to.at; 2],
            polygon: to.polygon,
            pin: Some(to.at),
            costs: [0.0; 2],
        });
        self.tighten(from.at);
        for _ in 0..if pinned { ROUNDS } else { 0 } {
            self.slide_pins(from.at);
            self.tighten(from.at);
        }
        self.line.iter().scan(from.at, |before, &(at, portal)| {
            let (polygon, leg) = (self.portals[portal].polygon, replace(before, at).distance(at));
            Some((Spot { polygon, at }, leg * mesh.polygon(polygon).cost))
        })
    }

    fn tighten(&mut self, mut apex: Vec2) {
        self.line.clear();
        let (mut sides, mut next) = ([(apex, 0); 2], 0);
        while let Some(portal) = self.portals.get(next) {
            let (ends, mut bend) = (portal.pin.map_or(portal.ends, |pin| [pin; 2]), None);
            for (side, inward) in [(0, -1.0), (1, 1.0)] {
                let past = |edge: Vec2| inward * (edge - apex).perp_dot(ends[side] - apex);
                if past(sides[side].0) < 0.0 {
                    continue;
                }
                if past(sides[1 - side].0) > 0.0 {
                    bend = Some(sides[1 - side]);
                    break;
                }
                sides[side] = (ends[side], next);
            }
            if let Some(corner) = bend.or(portal.pin.map(|pin| (pin, next))) {
                self.line.push(corner);
                (apex, sides, next) = (corner.0, [corner; 2], corner.1);
            }
            next += 1;
        }
    }

    fn slide_pins(&mut self, mut before: Vec2) {
        for index in 0..self.line.len() - 1 {
            let (portal, after) = (&mut self.portals[self.line[index].1], self.line[index + 1].0);
            if let Some(pin) = &mut portal.pin {
                let ([start, end], costs) = (portal.ends, portal.costs);
                let (mut low, mut high) = (0.01, 0.99);
                // The cost along the edge has one hollow, so halving on its slope finds it.
                for _ in 0..10 {
                    let share = f32::midpoint(low, high);
                    *pin = start.lerp(end, share);
                    let pull = |to: Vec2| (to - *pin).normalize_or_zero().dot(end - start);
                    let onward = costs[0] * pull(before) + costs[1] * pull(after) > 0.0;
                    (low, high) = if onward { (share, high) } else { (low, share) };
                }
                self.line[index].0 = *pin;
            }
            before = self.line[index].0;
        }
    }
}
