//! The calls of the npm package's `World`, for a world that a game steps and draws itself.

use crate::abi::{doubles, singles};
use crate::calls::{Answer, Failure};
use crate::figures;
use liveling_engine::{Being, FixedStep, Id, Report, World};
use liveling_host::view::View;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// Those that take `ids` have them as the call's bytes.
#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Call {
    Advance {
        seconds: f64,
    },
    /// It stops early when one of the game's steps begins, and is then `resumed`.
    Step {
        count: u32,
        resumed: bool,
    },
    Actions {},
    Events {},
    Beings {
        things: bool,
    },
    Ids {},
    Positions {},
    Read {
        name: String,
    },
    Placements {},
    Report {},
    Field {
        id: Id,
        name: String,
    },
    About {
        id: Id,
        topic: Topic,
    },
    Translate {
        id: Id,
        language: String,
    },
    Find {
        name: String,
    },
    Visitor {
        name: String,
    },
    Welcome {},
    Warnings {},
    Hash {},
    Checkpoint {
        slot: u32,
    },
    Rewind {
        slot: u32,
    },
    Record {},
    Recording {},
    View(figures::FigureCall),
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Topic {
    Being,
    Intent,
    Explanation,
    Bonds,
    Memories,
    Biography,
}

#[derive(Default)]
pub struct Headless {
    clock: FixedStep,
    /// Those of the last call that stepped.
    events: Vec<Box<serde_json::value::RawValue>>,
    checkpoints: BTreeMap<u32, World>,
    view: View,
}

impl Headless {
    pub fn answer(
        &mut self,
        world: &mut World,
        call: Call,
        bytes: &[u8],
    ) -> Result<Answer, Failure> {
        let ids = || Vec::from_iter(doubles(bytes).into_iter().map(id_of));
        let numbers = |numbers: &[f32]| Answer::of(&()).with(singles(numbers));
        Ok(match call {
            Call::Advance { seconds } => Answer::of(&self.clock.advance(seconds)),
            Call::Step { count, resumed } => self.step(world, count, resumed),
            Call::Actions {} => Answer::of(&Vec::from_iter(world.actions())),
            Call::Events {} => Answer::of(&self.events),
            Call::Beings { things } => Answer::of(&Vec::from_iter(
                world.all().filter(|it| it.is_thing() == things).map(Summary::of),
            )),
            Call::Ids {} => Answer::of(&Vec::from_iter(world.beings().map(Being::id))),
            Call::Positions {} => {
                numbers(&Vec::from_iter(world.beings().flat_map(Being::position)))
            }
            Call::Read { name } => {
                let (field, ids) = (world.rules().field(&name)?, ids());
                let mut values = vec![0.0; field.width().unwrap_or(0) * ids.len()];
                world.read(&field, &ids, &mut values)?;
                numbers(&values)
            }
            Call::Placements {} => {
                let place =
                    |id| world.get(id).map(|it| self.clock.placement(it, self.clock.share()));
                let parts =
                    |id| place(id).map_or([[f32::NAN; 3]; 2], |it| [it.position, it.heading]);
                numbers(Vec::from_iter(ids().into_iter().map(parts)).as_flattened().as_flattened())
            }
            Call::Report {} => {
                doubles(bytes).as_chunks().0.iter().try_for_each(|it| world.report(report(it)))?;
                Answer::of(&())
            }
            Call::Field { id, name } => Answer::of(&world.field(id, &name)?),
            Call::About { id, topic } => {
                world.get(id).map_or(Answer::of(&()), |being| match topic {
                    Topic::Being => Answer::of(&being),
                    Topic::Intent => Answer::of(&being.intent()),
                    Topic::Explanation => Answer::of(&world.explain(id)),
                    Topic::Bonds => Answer::of(&being.bonds()),
                    Topic::Memories => Answer::of(&being.memories()),
                    Topic::Biography => Answer::of(&being.biography()),
                })
            }
            Call::Translate { id, language } => Answer::of(
                &world.get(id).and_then(Being::speech).map(|it| world.translate(it, &language)),
            ),
            Call::Find { name } => Answer::of(&world.find(&name).map(Being::id)),
            Call::Visitor { name } => Answer::of(&world.visitor(&name)),
            Call::Welcome {} => Answer::of(&world.welcome()),
            Call::Warnings {} => Answer::of(&Vec::from_iter(world.warnings())),
            Call::Hash {} => Answer::of(&format!("{:016x}", world.hash())),
            Call::Checkpoint { slot } => {
                Answer::of(&self.checkpoints.insert(slot, world.clone()).is_some())
            }
            Call::Rewind { slot } => {
                *world = self
                    .checkpoints
                    .get(&slot)
                    .ok_or(format!("there is no checkpoint {slot}"))?
                    .clone();
                self.events.clear();
                self.view.restart();
                Answer::of(&world.time())
            }
            Call::Record {} => {
                world.start_recording();
                Answer::of(&())
            }
            Call::Recording {} => Answer::of(&world.recording()),
            Call::View(call) => figures::answer(&mut self.view, world, call, self.clock.share())?,
        })
    }

    /// Gives the time, the number of steps that are left, and the game's steps that have just begun.
    fn step(&mut self, world: &mut World, mut count: u32, resumed: bool) -> Answer {
        self.events.truncate(if resumed { usize::MAX } else { 0 });
        while count > 0 {
            count -= 1;
            // Only the last step is interpolated, from where the one before it ended.
            if count < 2 {
                self.clock.step(world)
            } else {
                world.step()
            }
            self.events.extend(world.events().map(|event| Answer::of(&event).json));
            if world.actions().any(|it| it.is_new()) {
                return Answer::of(&(
                    world.time(),
                    count,
                    Vec::from_iter(world.actions().filter(|it| it.is_new())),
                ));
            }
        }
        Answer::of(&(world.time(), 0, [(); 0]))
    }
}

/// What is no id is nobody's.
fn id_of(number: f64) -> Id {
    Id::from_number(if number >= 0.0 && number.fract() == 0.0 { number as u64 } else { u64::MAX })
}

/// The id and the altitude, then three vectors, each after whether it is given.
fn report(numbers: &[f64; 14]) -> Report {
    let vector =
        |at: usize| (numbers[at] != 0.0).then(|| [1, 2, 3].map(|it| numbers[at + it] as f32));
    let mut report = Report::new(id_of(numbers[0]), vector(2).unwrap_or([f32::NAN; 3]));
    (report.altitude, report.velocity, report.heading) = (numbers[1] as f32, vector(6), vector(10));
    report
}

/// As much of a being as is cheap to list for thousands.
#[derive(Serialize)]
struct Summary<'a> {
    id: Id,
    name: String,
    kind: &'a str,
    position: [f32; 3],
    velocity: [f32; 3],
    heading: [f32; 3],
    activity: Option<&'a str>,
}

impl<'a> Summary<'a> {
    fn of(being: Being<'a>) -> Self {
        Self {
            id: being.id(),
            name: being.name(),
            kind: being.kind(),
            position: being.position(),
            velocity: being.velocity(),
            heading: being.heading(),
            activity: being.activity(),
        }
    }
}
