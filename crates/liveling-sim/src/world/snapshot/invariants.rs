//! Checks that an image keeps every promise that the step relies on without looking.
//!
//! Whatever the engine uses as an index, a bound or a counter needs a line here.

use super::LARGEST_COUNT;
use crate::mind::{Pending, ProgramId, SEAT, Step, Task};
use crate::motion::{Aim, Goal, Intent, LARGEST_LIMIT, Locomotion, SteeringMemo};
use crate::social::{Bond, Memory, Scene};
use crate::space::Land;
use crate::world::population::LARGEST_SCALE;
use crate::world::{Field, MOST_ROWS, Rules, State};
use glam::Vec2;
use liveling_formula::{ActivityId, Id, KindId, KindSet, Occupant, Row, Tick, Type, Value};

pub(super) fn holds(state: &State, rules: &Rules) -> bool {
    let image = Image { state, rules };
    // Each check may rely on those before it.
    image.lengths()
        && image.counters()
        && image.rows()
        && image.values()
        && image.every_row().all(|row| image.motion(row))
        && image.hands()
        && image.company()
        && image.every_row().all(|row| image.mind(row))
        && image.background()
        && image.cues()
        && image.hosted()
        && image.relations()
        && image.talk()
        && image.parked()
}

/// Routes are checked against the navmesh, once that is baked.
pub(super) fn fits(locomotion: &Locomotion, state: &State) -> bool {
    let is_sound = |&SteeringMemo { wander, beside, clearing }: &SteeringMemo| {
        is_vector(wander)
            && [beside, clearing].iter().all(|it| is_vector(it.0) && is_limit(it.1 / 4.0))
    };
    locomotion.memo.len() == state.len() && locomotion.memo.iter().all(is_sound)
}

struct Image<'a> {
    state: &'a State,
    rules: &'a Rules,
}

impl Image<'_> {
    fn every_row(&self) -> impl Iterator<Item = Row> {
        (0..self.state.len()).map(Row::at)
    }

    fn is_vacant(&self, row: Row) -> bool {
        self.state.rows.kind.get(row.index()) == Some(&KindId::VACANT)
    }

    fn id(&self, row: Row) -> Option<Id> {
        let generation = self.state.rows.generation.get(row.index())?;
        (!self.is_vacant(row)).then(|| row.id(*generation))
    }

    fn is_here(&self, id: Id) -> bool {
        self.id(id.row()) == Some(id)
    }

    fn lengths(&self) -> bool {
        let State { rows, motion, hands, minds, company, fields, dials, .. } = self.state;
        let (count, rules) = (self.state.len(), self.rules);
        let columns = [
            [rows.generation.len(), rows.patch.len(), rows.name.len()],
            [motion.position.len(), motion.velocity.len(), motion.bearing.len()],
            [motion.limits.len(), motion.intent.len(), motion.jump.len()],
            [motion.status.len(), hands.holding.len(), hands.holder.len()],
            [minds.task.len(), minds.wake.len(), minds.doing.len()],
            [company.place.len(), company.rested.len(), rows.counted.len()],
        ];
        count <= MOST_ROWS
            && columns.as_flattened().iter().all(|&length| length == count)
            && fields.len() == rules.fields.len()
            && fields.iter().zip(&rules.fields).all(|(column, f)| column.is_sized(f.width, count))
            && dials.len() == rules.dials.len()
            && minds.watches.len() == rules.reactions.len()
    }

    fn counters(&self) -> bool {
        let State { now, epoch, minds, cues, scale, .. } = self.state;
        let counts = [
            now.0,
            epoch.unsigned_abs(),
            self.state.skip.unsigned_abs(),
            minds.background.started,
            cues.started,
        ];
        (1..=LARGEST_SCALE).contains(scale) && counts.iter().all(|&count| count < LARGEST_COUNT)
    }

    fn rows(&self) -> bool {
        let (State { rows, dealt, visitors, scale, .. }, rules) = (self.state, self.rules);
        let patches = Land::new(rules.ground, *scale, rules.flat).patches;
        let mut vacant = [&rows.vacant[..], &rows.reserved].concat();
        vacant.extend(self.state.absent.keys().map(|id| id.row()));
        vacant.sort();
        dealt.len() == patches as usize * rules.name_lists.len()
            && rows.patch.iter().all(|&patch| patch < patches)
            && rows.kind.iter().all(|&k| k == KindId::VACANT || k.index() < rules.kinds.len())
            && self.every_row().filter(|&row| self.is_vacant(row)).eq(vacant)
            && self.state.kept_names.keys().all(|&id| self.is_here(id))
            && visitors.iter().all(|visitor| self.is_here(visitor.1))
    }

    fn values(&self) -> bool {
        let (state, rules) = (self.state, self.rules);
        let cells = |field: &Field, cells: &[Value]| match (field.most, cells) {
            (Some(most), [length, items @ ..]) => {
                length.or(Value::ZERO).0 <= most as u64
                    && items.iter().all(|&item| is_a(item, &field.of))
            }
            // The step that a rising field keeps in its last cell passes for a tiny number.
            _ => cells.iter().all(|&cell| is_a(cell, &field.of)),
        };
        let mut columns = rules.fields.iter().zip(&state.fields);
        columns.all(|(field, column)| self.every_row().all(|row| cells(field, column.of(row))))
            && rules.dials.iter().zip(&state.dials).all(|(dial, &value)| is_a(value, &dial.of))
    }

    fn motion(&self, row: Row) -> bool {
        let motion = &self.state.motion;
        let (limits, jump, bearing) = (motion.limits[row], motion.jump[row], motion.bearing[row]);
        let vectors = [motion.position[row], motion.velocity[row], bearing.heading];
        is_sound(motion.intent[row])
            && motion.swings.get(&row).is_none_or(|swing| swing.abs() <= 1.0)
            && vectors.into_iter().all(is_vector)
            && [limits.top_speed, limits.top_force, limits.radius].into_iter().all(is_limit)
            && [jump.speed, jump.seconds, bearing.turning].iter().all(|n| n.abs() < 1e12)
    }

    fn hands(&self) -> bool {
        let hands = &self.state.hands;
        let carries = |&(row, load): &(Row, Row)| {
            self.id(row).zip(self.id(load)).is_some_and(|(id, load_id)| {
                (hands.holding[row], hands.holder[row]) == (Some(load_id), None)
                    && (hands.holding[load], hands.holder[load]) == (None, Some(id))
            })
        };
        let is_packed = |(&row, pack): (&Row, &Vec<Row>)| {
            let is_away = self.state.absent.keys().any(|id| id.row() == row);
            pack.iter().enumerate().all(|(at, &item)| {
                let holder = if is_away { self.id(item) } else { self.id(row) };
                self.id(item).is_some()
                    && holder.is_some()
                    && hands.holder[item] == holder
                    && !pack[..at].contains(&item)
            })
        };
        let stowed: usize = hands.packs.values().map(Vec::len).sum();
        let counts =
            [hands.holding.iter().flatten().count(), hands.holder.iter().flatten().count()];
        hands.loads.iter().all(carries)
            && hands.packs.iter().all(is_packed)
            && counts == [hands.loads.len(), hands.loads.len() + stowed]
    }

    fn scene(&self, row: Row) -> Option<&Scene> {
        let company = &self.state.company;
        company.scenes.get(company.place[row]? as usize)?.as_ref()
    }

    fn company(&self) -> bool {
        let company = &self.state.company;
        let is_cast = |place: u32, scene: &Scene| {
            let Some(plan) = self.rules.scenes.get(scene.plan.index()) else { return false };
            !scene.members.is_empty()
                && scene.shared.len() == plan.shared.len()
                && scene.members.iter().all(|member| usize::from(member.role) < plan.roles.len())
                && scene.ids().all(|id| self.is_here(id) && company.place[id.row()] == Some(place))
        };
        let is_listed = |row: Row| {
            let places = |scene: &Scene| scene.ids().filter(|id| id.row() == row).count();
            company.place[row].is_none() || self.scene(row).map(places) == Some(1)
        };
        let mut vacant = company.vacant.clone();
        vacant.sort();
        let scenes = || (0..).zip(&company.scenes);
        scenes().all(|(place, scene)| scene.as_ref().is_none_or(|scene| is_cast(place, scene)))
            && scenes().filter(|(_, scene)| scene.is_none()).map(|(place, _)| place).eq(vacant)
            && self.every_row().all(is_listed)
    }

    fn mind(&self, row: Row) -> bool {
        let (minds, rules) = (&self.state.minds, self.rules);
        if self.is_vacant(row) {
            return minds.task[row].is_none() && minds.wake[row] == Tick::NEVER;
        }
        let is_its_own = |task: &Task| match (task.activity, self.scene(row)) {
            (Some(_), None) => self.is_an_activity(task),
            (None, Some(scene)) => {
                let roles = &rules.scenes[scene.plan.index()].roles;
                let mut own = scene.members.iter().filter(|member| member.id.row() == row);
                own.all(|member| roles[usize::from(member.role)].program == task.program)
            }
            _ => false,
        };
        minds.doing[row].index() < rules.texts.len()
            && minds.task[row].as_ref().is_none_or(|task| is_its_own(task) && self.task(task))
    }

    fn task(&self, task: &Task) -> bool {
        self.rules.programs.get(task.program.index()).is_some_and(|program| {
            (task.locals.len(), task.marks.len()) == (program.locals, program.marks)
                && (!task.begun || can_resume(&program.steps, &task.marks))
        })
    }

    fn parked(&self) -> bool {
        self.state.minds.parked.iter().all(|(&row, task)| {
            self.id(row).is_some()
                && task.pause.is_some()
                && self.is_an_activity(task)
                && self.task(task)
        })
    }

    fn is_an_activity(&self, task: &Task) -> bool {
        let known = |id: ActivityId| self.rules.activities.get(id.index());
        task.activity.and_then(known).is_some_and(|activity| activity.program == task.program)
            && task.goal.is_none_or(|goal| known(goal).is_some())
            && task.locals.get(SEAT).is_some_and(|seat| (0.0..64.0).contains(&seat.number()))
            && task.pause.as_ref().is_none_or(|pause| is_sound(pause.intent))
    }

    fn talk(&self) -> bool {
        let (talk, speech) = (&self.state.talk, &self.rules.speech);
        let is_a_line = |line: u16| usize::from(line) < speech.lines.len();
        talk.latest.iter().all(|(&id, said)| self.is_here(id) && is_a_line(said.line))
            && talk.resting.values().flatten().all(|it| is_a_line(it.0))
            && talk.answers.iter().all(|(_, it)| {
                self.is_here(it.speaker) && usize::from(it.topic) < speech.topics.len()
            })
    }

    fn background(&self) -> bool {
        let roles = self.rules.scenes.iter().flat_map(|scene| &scene.roles);
        let parts: Vec<ProgramId> = roles.map(|role| role.program).collect();
        self.state.minds.background.list.iter().all(|background| {
            let handle = background.handle.map(|field| self.rules.fields.get(field.index()));
            background.being.row().index() < self.state.len()
                && handle.is_none_or(|field| field.is_some_and(|field| field.of == Type::Handle))
                && background
                    .task
                    .iter()
                    .all(|task| self.task(task) && !parts.contains(&task.program))
        })
    }

    fn relations(&self) -> bool {
        let (rows, rules) = (&self.state.relations.rows, self.rules);
        let bond = |bond: &Bond| {
            bond.toward.kind().is_none_or(|kind| kind.index() < rules.kinds.len())
                && bond.values.len() == rules.bonds.stored().count()
                && bond.values.iter().all(|value| value.is_finite())
        };
        let memory = |memory: &Memory| {
            usize::from(memory.kind) < rules.memories.len() && memory.strength.is_finite()
        };
        rows.len() <= self.state.len()
            && rows.iter().all(|own| own.bonds.iter().all(bond) && own.memories.iter().all(memory))
    }

    fn hosted(&self) -> bool {
        let fits = |(&(id, step), pending): (&(Id, u16), &Pending)| {
            let step = self.rules.extensions.steps.get(usize::from(step));
            let params = step.map(|step| &step.signature.params);
            self.is_here(id)
                && params.is_some_and(|params| {
                    let mut given = params.iter().zip(&pending.arguments);
                    params.len() == pending.arguments.len()
                        && given
                            .all(|((_, of), &value)| is_a(value, &Type::of_host(*of, KindSet::ALL)))
                })
        };
        self.state.cues.pending.iter().all(fits)
            && self.state.hosted.iter().all(|(&row, it)| self.id(row).is_some() && it.is_sound())
    }

    fn cues(&self) -> bool {
        let (cues, rules) = (&self.state.cues, self.rules);
        let can_move = |field: &Field| field.in_view || field.can_be_animated();
        cues.impulses.iter().all(|impulse| impulse.by.is_finite())
            && cues.playing.iter().all(|(key, playing)| self.is_here(key.0) && playing.fits(rules))
            && cues.running.iter().all(|(&(id, field), cue)| {
                self.is_here(id)
                    && rules.fields.get(field.index()).is_some_and(can_move)
                    && (cue.animator as usize) < rules.animators.len()
            })
    }
}

fn is_sound(Intent { goal, pace, reach, gaze }: Intent) -> bool {
    let aim =
        |aim: Aim| !matches!(aim, Aim::Point(point) if !point.vector().is_some_and(is_vector));
    let goal = match goal {
        Goal::Stand => true,
        Goal::Face(at) | Goal::Reach(at) => aim(at),
        Goal::Along(direction) => is_vector(direction),
    };
    goal && gaze.is_none_or(aim) && pace.abs() < 1e12 && reach.abs() < 1e12
}

fn is_limit(limit: f32) -> bool {
    (0.0..=LARGEST_LIMIT).contains(&limit) && !limit.is_subnormal()
}

fn is_vector(vector: Vec2) -> bool {
    !Value::from(vector).is_none()
}

fn is_a(value: Value, of: &Type) -> bool {
    match of {
        Type::Number(_) | Type::Date => Value::from(value.raw()) == value,
        Type::Vector(_) => value.vector().is_none_or(is_vector),
        _ => true,
    }
}

/// Whether the marks of a step that is under way point at steps that it has.
fn can_resume(step: &Step, marks: &[u64]) -> bool {
    let marked = |steps: &[Step], mark: usize| {
        let step = usize::try_from(marks[mark]).ok().and_then(|at| steps.get(at));
        step.is_some_and(|step| can_resume(step, marks))
    };
    match step {
        Step::Sequence { mark, steps } => marked(steps, *mark),
        Step::If { mark, branches, .. } => marked(&branches[..], *mark),
        Step::Together { mark, steps, .. } => (steps.iter().zip(0..))
            .all(|(step, bit)| marks[*mark] >> bit & 1 == 0 || can_resume(step, marks)),
        Step::Repeat { mark, body, .. } => {
            marks[mark + 1] == Tick::NEVER.0 || can_resume(body, marks)
        }
        _ => true,
    }
}
