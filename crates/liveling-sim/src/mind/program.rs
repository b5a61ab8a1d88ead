//! Steps as they are compiled, and the plain data that says how far a being has got in them.

use super::{InstantStep, Outline};
use crate::eval::Scope;
use crate::motion::Aim;
use liveling_formula::{ActivityId, Expr, FieldId, Tick, Value};
use serde::{Deserialize, Serialize};
use smallvec::{SmallVec, smallvec};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct ProgramId(pub u32);

impl ProgramId {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

pub struct Program {
    pub steps: Step,
    /// Runs once, however the steps end. It takes no time.
    pub cleanup: Option<Step>,
    pub locals: usize,
    /// How many of those it is started with.
    pub given: usize,
    pub marks: usize,
    pub outline: Outline,
}

/// A formula for somewhere to go or look.
pub enum AimFormula {
    Point(Expr),
    Being(Expr),
}

impl AimFormula {
    pub fn aim(&self, scope: &Scope) -> Option<Aim> {
        match self {
            Self::Point(point) => {
                Some(scope.eval(point)).filter(|it| !it.is_none()).map(Aim::Point)
            }
            Self::Being(being) => scope.row(being).map(|row| Aim::Being(scope.world.id(row))),
        }
    }
}

/// A step that can take time keeps its progress in the task's marks, from index `mark`.
pub enum Step {
    /// Marks which step is under way.
    Sequence {
        mark: usize,
        steps: Vec<Step>,
    },
    /// Marks which branch was taken.
    If {
        mark: usize,
        /// Without one it takes the first branch, and the second if that fails.
        condition: Option<Expr>,
        branches: Box<[Step; 2]>,
    },
    /// Ends when all of them have, or in a race when one has. Marks those still running.
    Together {
        mark: usize,
        race: bool,
        steps: Vec<Step>,
    },
    /// Marks the rounds that are left, then when this round began.
    Repeat {
        mark: usize,
        times: Option<Expr>,
        body: Box<Step>,
    },
    /// Marks when it ends.
    Wait {
        mark: usize,
        seconds: Expr,
    },
    /// Waits for the next multiple of a period, on the scene's clock or else the world's.
    Beat {
        mark: usize,
        period: Expr,
    },
    Until(Expr),
    /// Waits until it and a listener have stopped speaking, and perhaps the rest of its scene.
    Silence {
        listener: Expr,
        of_scene: bool,
    },
    /// Waits until the scene's other members have come to as many meetings.
    Meet,
    /// Marks when progress is next judged, then how far there was to go when it last was.
    Go {
        mark: usize,
        to: AimFormula,
        pace: Option<Expr>,
        within: Option<Expr>,
    },
    /// Marks its cue's serial number, then when it ends.
    Animate {
        mark: usize,
        field: FieldId,
        animator: u32,
    },
    /// Marks its cue's serial number, when it is next due, and how long its ending is.
    Play {
        mark: usize,
        play: Box<super::Play>,
    },
    /// One that the host has registered. Marks its serial number.
    Host {
        mark: usize,
        step: u16,
        with: Vec<Expr>,
    },
    InstantStep(InstantStep),
}

/// A program under way.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Task {
    pub program: ProgramId,
    /// The activity that it runs, if it is not a role or a background task.
    pub activity: Option<ActivityId>,
    /// What its activity scored when it was chosen.
    pub score: f32,
    /// When its mind next looks for something better.
    pub rethink: Tick,
    /// When its time in a schedule is over.
    pub ends: Tick,
    /// The activity that it is a link in a plan for.
    pub goal: Option<ActivityId>,
    /// If it was broken into, and has yet to go on.
    pub pause: Option<Box<super::resuming::Pause>>,
    pub begun: bool,
    /// If it is queueing for a seat, its place: the lower is served first.
    pub ticket: Option<u64>,
    pub locals: SmallVec<[Value; 4]>,
    pub marks: SmallVec<[u64; 6]>,
}

impl Task {
    /// Its first locals are `arguments`.
    pub fn new(id: ProgramId, program: &Program, arguments: &[Value]) -> Self {
        let mut locals: SmallVec<_> = smallvec![Value::NONE; program.locals];
        locals.iter_mut().zip(arguments).for_each(|(local, argument)| *local = *argument);
        Self {
            program: id,
            activity: None,
            score: 0.0,
            rethink: Tick::NEVER,
            ends: Tick::NEVER,
            goal: None,
            pause: None,
            begun: false,
            ticket: None,
            locals,
            marks: smallvec![0; program.marks],
        }
    }
}
