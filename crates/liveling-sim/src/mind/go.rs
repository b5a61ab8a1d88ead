//! The step that goes somewhere, and that judges when to give up.

use super::AimFormula;
use super::runner::{Access, Flow, Runner};
use crate::motion::walkers::following;
use crate::motion::{Aim, Goal, Movement, resolution, solids};
use crate::world::WorldMut;
use liveling_formula::{Expr, STEP, Tick, angle_of};
use std::f32::consts::PI;

/// A walker gives up on a fixed goal that has come no nearer in this many seconds, beyond those
/// that it needs to turn round.
const PATIENCE: f64 = 3.0;
/// How near counts as there, when a step does not say: in metres, and in pixels.
const THERE: [f32; 2] = [0.05, 2.0];

/// Where to, at what pace, and how near.
type Way<'a> = (&'a AimFormula, Option<&'a Expr>, Option<&'a Expr>);

impl<A: Access> Runner<'_, A> {
    pub(super) fn go(&mut self, mark: usize, way: Way, fresh: bool) -> Flow {
        if fresh && !self.set_out(mark, way) { Flow::Failed } else { self.travel(mark) }
    }

    fn is_routed(&self) -> bool {
        self.world.kind(self.row).mover.routed
    }

    /// Sets the intent, if there is somewhere to go.
    pub(super) fn set_out(&mut self, mark: usize, (to, pace, within): Way) -> bool {
        let (scope, world, row) = (self.scope(), &**self.world, self.row);
        let Some(mut aim) = to.aim(&scope) else { return false };
        let there = THERE[usize::from(self.rules.flat)];
        let within =
            within.map_or(there, |within| scope.eval(within).single()).clamp(there / 5.0, 1e9);
        let reach = solids::reach_to(world, row, aim, within);
        aim = solids::open_aim(world, row, aim);
        let pace = pace.map_or(world.kind(row).mover.walk, |pace| scope.eval(pace).single());
        let intent = self.world.intent_mut(row);
        (intent.goal, intent.pace, intent.reach) = (Goal::Reach(aim), pace.clamp(0.0, 1.0), reach);
        intent.gaze = matches!(aim, Aim::Being(_)).then_some(aim);
        self.marks[mark..][..2].copy_from_slice(&[0, f32::INFINITY.to_bits().into()]);
        if self.is_routed() {
            A::exclusively(self, |it| {
                following::set_out(it.world, row);
                Flow::Done
            });
        } else {
            self.world.set_status(row, Movement::Moving);
        }
        true
    }

    fn patience(&self) -> f64 {
        let motion = &self.world.state.motion;
        let braking = motion.velocity[self.row].length() / motion.limits[self.row].top_force;
        let turning = PI * STEP / angle_of(self.world.kind(self.row).mover.turn).abs();
        // Braking and coming back take 1 + √2 times as long as braking alone.
        let usual = PATIENCE + f64::from(2.5 * braking + turning);
        // Far from the origin, a slow walker needs longer to move by anything that can be told.
        let speed = motion.limits[self.row].top_speed * self.world.intent(self.row).pace;
        let least = 4.0 * resolution(motion.position[self.row]).max_element() / speed;
        if speed > 0.0 { usual.max(least.into()) } else { usual }
    }

    fn travel(&mut self, mark: usize) -> Flow {
        let (motion, now) = (&self.world.state.motion, self.world.now());
        let intent = self.world.intent(self.row);
        // Another step has given it somewhere else to be.
        let Goal::Reach(aim) = intent.goal else { return Flow::Done };
        if self.is_routed() {
            return A::exclusively(self, |it| it.follow_route(aim, intent.reach));
        }
        let left = self.world.locate(aim).map(|(goal, velocity)| {
            (goal.distance_squared(motion.position[self.row]), velocity != glam::Vec2::ZERO)
        });
        let flow = match left {
            None => Flow::Failed,
            Some((squared, _)) if squared <= intent.reach * intent.reach => Flow::Done,
            Some(_) if now.0 < self.marks[mark] => Flow::Waiting,
            Some((squared, flees)) => {
                let before = f32::from_bits(self.marks[mark + 1] as u32);
                let next = if flees { f32::INFINITY } else { squared };
                let deadline = now.after(self.patience());
                self.marks[mark..][..2].copy_from_slice(&[deadline.0, next.to_bits().into()]);
                let speed = motion.limits[self.row].top_speed * intent.pace;
                // The way round a wide solid starts almost at a right angle to the goal.
                let rounds = squared < before && motion.velocity[self.row].length() > 0.9 * speed;
                if flees || rounds || squared.sqrt() < before.sqrt() - 0.01 * speed {
                    Flow::Waiting
                } else {
                    Flow::Failed
                }
            }
        };
        if flow == Flow::Waiting {
            return self.wait_until(Tick(self.marks[mark]));
        }
        self.stop(match flow {
            Flow::Done => Movement::Arrived,
            _ if left.is_some() => Movement::Blocked,
            _ => Movement::Idle,
        })
    }

    /// Ends a `go`, which has failed unless it has arrived.
    pub(super) fn stop(&mut self, status: Movement) -> Flow {
        self.world.intent_mut(self.row).goal = Goal::Stand;
        self.world.set_status(self.row, status);
        if status == Movement::Arrived { Flow::Done } else { Flow::Failed }
    }
}

impl Runner<'_, WorldMut<'_>> {
    /// A walker's route knows how it is getting on, and wakes its mind when it ends.
    fn follow_route(&mut self, aim: Aim, reach: f32) -> Flow {
        match following::outcome(self.world, self.row, aim, reach) {
            Some(status) if status == Movement::Arrived || status.is_stuck() => self.stop(status),
            Some(_) => self.wait_until(self.world.now().after(PATIENCE)),
            None => self.stop(Movement::Idle),
        }
    }
}
