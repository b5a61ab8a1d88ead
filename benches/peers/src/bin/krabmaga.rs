//! The flock on the field and scheduler of krABMaga, by ISISLab at the University of Salerno.

use krabmaga::engine::fields::field::Field;
use krabmaga::engine::fields::field_2d::{Field2D, Location2D};
use krabmaga::engine::{agent::Agent, location::Real2D, schedule::Schedule, state::State};
use liveling_peers::{Boid, Flock, Neighbours, SIGHT, measure};
use std::any::Any;
use std::fmt::{self, Display, Formatter};
use std::hash::{Hash, Hasher};

#[derive(Clone, Copy)]
struct Member {
    id: u32,
    boid: Boid,
}

struct Square {
    field: Field2D<Member>,
    side: f32,
}

struct Model {
    square: Square,
    schedule: Schedule,
}

impl Flock for Model {
    fn new(boids: Vec<Boid>, side: f32) -> Self {
        // The field leaves out its far edges, and a boid may rest on them.
        let field = Field2D::new(side + 0.01, side + 0.01, SIGHT, false);
        let mut schedule = Schedule::new();
        for (boid, id) in boids.into_iter().zip(0..) {
            let member = Member { id, boid };
            field.set_object_location(member, member.get_location());
            schedule.schedule_repeating(Box::new(member), 0.0, 0);
        }
        Self { square: Square { field, side }, schedule }
    }

    fn step(&mut self) {
        self.schedule.step(&mut self.square);
    }

    fn boids(&self) -> Vec<Boid> {
        let Square { field, side } = &self.square;
        let middle = Real2D { x: side / 2.0, y: side / 2.0 };
        let mut everyone = field.get_neighbors_within_relax_distance(middle, *side);
        // A search wider than the field finds its members several times.
        everyone.sort_by_key(|member| member.id);
        everyone.dedup();
        everyone.into_iter().map(|member| member.boid).collect()
    }
}

impl Agent for Member {
    fn step(&mut self, state: &mut dyn State) {
        let square: &Square = state.as_any().downcast_ref().expect("the state is a square");
        let mut near = Neighbours::default();
        for other in square.field.get_neighbors_within_relax_distance(self.get_location(), SIGHT) {
            let offset = [0, 1].map(|axis| other.boid.position[axis] - self.boid.position[axis]);
            let squared = offset[0] * offset[0] + offset[1] * offset[1];
            if squared > 0.0 && squared < SIGHT * SIGHT {
                near.count += 1.0;
                for (axis, offset) in offset.into_iter().enumerate() {
                    near.offset[axis] += offset;
                    near.velocity[axis] += other.boid.velocity[axis];
                    near.crowding[axis] += offset / squared;
                }
            }
        }
        self.boid = self.boid.steered(&near, square.side);
        square.field.set_object_location(*self, self.get_location());
    }
}

impl Location2D<Real2D> for Member {
    fn get_location(self) -> Real2D {
        let [x, y] = self.boid.position;
        Real2D { x, y }
    }

    fn set_location(&mut self, to: Real2D) {
        self.boid.position = [to.x, to.y];
    }
}

impl PartialEq for Member {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

impl Eq for Member {}

impl Hash for Member {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.id.hash(hasher);
    }
}

impl Display for Member {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        write!(out, "boid {}", self.id)
    }
}

impl State for Square {
    fn init(&mut self, _: &mut Schedule) {}

    fn reset(&mut self) {}

    fn update(&mut self, _: u64) {
        self.field.lazy_update();
    }

    fn as_any(&self) -> &dyn Any {
        self
    }

    fn as_any_mut(&mut self) -> &mut dyn Any {
        self
    }

    fn as_state(&self) -> &dyn State {
        self
    }

    fn as_state_mut(&mut self) -> &mut dyn State {
        self
    }
}

fn main() {
    measure::<Model>();
}
