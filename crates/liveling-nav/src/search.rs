//! A* over the gates of a mesh, with a budget counted in gates.

use crate::mesh::{NOWHERE, NavMesh, Spot};
use std::cmp::Reverse;
use std::collections::BinaryHeap;

#[derive(Clone, Copy, Default)]
struct Visit {
    /// The search that this belongs to. Those of earlier ones count as unvisited.
    search: u32,
    cost: f32,
    /// The gate before, and the polygon that lies between.
    from: (u32, u32),
}

/// Room to search in. What it held before has no bearing on a result.
#[derive(Default)]
pub(super) struct Search {
    serial: u32,
    visits: Vec<Visit>,
    /// Each gate under its estimate. The bits of positive floats sort as the floats do.
    open: BinaryHeap<Reverse<(u32, u32)>>,
    /// The gates to pass, in order, each with the polygon that leads to it.
    pub corridor: Vec<(u32, u32)>,
}

impl Search {
    /// Fills the corridor, and gives the spot where it ends. That is the goal, unless the budget
    /// ran out: then it is the gate that came nearest.
    pub fn run(&mut self, mesh: &NavMesh, from: Spot, goal: Spot, budget: usize) -> Spot {
        self.begin(mesh.gates.len());
        self.expand(mesh, from, (NOWHERE, 0.0), goal);
        let direct = from.at.distance(goal.at) * mesh.polygons[goal.polygon as usize].cost;
        let mut best = (if from.polygon == goal.polygon { direct } else { f32::INFINITY }, NOWHERE);
        let (mut nearest, mut spent) = ((from.at.distance(goal.at), NOWHERE, from), 0);
        while let Some(Reverse((estimate, index))) = self.open.pop() {
            let (gate, visit) = (&mesh.gates[index as usize], self.visits[index as usize]);
            let left = gate.at.distance(goal.at);
            if f32::from_bits(estimate) >= best.0 || spent == budget {
                break;
            }
            if f32::from_bits(estimate) > visit.cost + left * mesh.cheapest {
                continue;
            }
            spent += 1;
            let polygon = gate.polygons[usize::from(gate.polygons[0] == visit.from.1)];
            let (spot, cost) =
                (Spot { polygon, at: gate.at }, mesh.polygons[polygon as usize].cost);
            if polygon == goal.polygon && visit.cost + left * cost < best.0 {
                best = (visit.cost + left * cost, index);
            }
            if left < nearest.0 {
                nearest = (left, index, spot);
            }
            self.expand(mesh, spot, (index, visit.cost), goal);
        }
        let (mut gate, end) =
            if best.0.is_finite() { (best.1, goal) } else { (nearest.1, nearest.2) };
        self.corridor.clear();
        while gate != NOWHERE {
            let (before, polygon) = self.visits[gate as usize].from;
            self.corridor.push((gate, polygon));
            gate = before;
        }
        self.corridor.reverse();
        end
    }

    fn begin(&mut self, gates: usize) {
        if self.visits.len() != gates || self.serial == u32::MAX {
            (self.visits, self.serial) = (vec![Visit::default(); gates], 0);
        }
        self.serial += 1;
        self.open.clear();
    }

    /// Offers each gate of the spot's polygon a way from it. The spot is at the gate `before`.
    fn expand(&mut self, mesh: &NavMesh, spot: Spot, (before, so_far): (u32, f32), goal: Spot) {
        let price = mesh.polygons[spot.polygon as usize].cost;
        for edge in mesh.edges_of(spot.polygon).iter().filter(|edge| edge.beyond != NOWHERE) {
            // Going back out by the same edge pays only where this side of it is the cheaper.
            if edge.gates.contains(&before) && mesh.polygons[edge.beyond as usize].cost <= price {
                continue;
            }
            for gate in edge.gates.clone() {
                let (at, visit) = (mesh.gates[gate as usize].at, &mut self.visits[gate as usize]);
                let cost = so_far + at.distance(spot.at) * price;
                if visit.search != self.serial || cost < visit.cost {
                    *visit = Visit { search: self.serial, cost, from: (before, spot.polygon) };
                    let estimate = cost + at.distance(goal.at) * mesh.cheapest;
                    self.open.push(Reverse((estimate.to_bits(), gate)));
                }
            }
        }
    }
}
