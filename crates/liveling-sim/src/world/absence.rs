//! Crosses a gap in the date, in a bounded number of coarse steps.
//!
//! Only declared rates, fading and the `away` rules take effect. `time` does not move.

use super::{DAY, Nature, World};
use crate::mind::{ProgramId, background, schedule};
use crate::motion;
use crate::social::speech;
use crate::space::nearby;
use crate::world::{Input, WorldMut, field, host, population, privacy, snapshot};
use liveling_formula::{FieldId, KindSet, Row, Value};

/// The most coarse steps, and the most that those times the number of beings and things may be.
const MOST_SPANS: i64 = 1200;
const MOST_WORK: i64 = 200_000;
/// The longest gap that a step or a host may give, in seconds: ten thousand years.
pub(crate) const LONGEST_GAP: f64 = 3.2e11;
/// In seconds: the shortest coarse step of a gap's last day, and of the time before that.
const SHORTEST_SPANS: [i64; 2] = [60, 900];

/// When in a gap a rule runs.
#[derive(Clone, Copy, PartialEq)]
pub enum Stage {
    Start,
    EachSpan,
    End,
}

/// Its locals are the date, which keys its dice, then `span` and `gap`.
pub struct AwayRule {
    pub who: KindSet,
    pub stage: Stage,
    /// Whether it also runs for an absence from a world that keeps running.
    pub running: bool,
    pub program: ProgramId,
}

/// What a world says about being kept for a long time.
#[derive(Default)]
pub struct Persistence {
    /// Whether a host that runs it live should tell it the real date.
    pub real_time: bool,
    /// Whether that host should save it without being asked.
    pub saved: bool,
    /// Kinds whose members outlast a new seed and an import, and that no migration may lose.
    pub kept: KindSet,
    /// Those of them that guests may not read.
    pub private: KindSet,
    pub away: Vec<AwayRule>,
}

impl Persistence {
    /// Whether a host should say when the owner leaves and comes back.
    pub fn heeds_owner(&self) -> bool {
        self.away.iter().any(|rule| rule.running)
    }
}

/// The input by which the owner leaves a world that keeps running, or comes back after `gap` seconds.
pub fn owner_input(gap: Option<f64>) -> Input {
    gap.into_iter().fold(Input::new("", host::ABSENCE), |input, gap| input.with("gap", gap))
}

/// The lengths of the coarse steps. The last day gets finer ones, since it decides how things stand.
fn spans(gap: i64, rows: usize) -> impl Iterator<Item = i64> {
    let most = (MOST_WORK / rows.max(1) as i64).clamp(4, MOST_SPANS);
    let even = |length: i64, shortest: i64, most: i64| {
        let count = (length / shortest).clamp(length.signum(), most);
        (0..count).map(move |at| length * (at + 1) / count - length * at / count)
    };
    let recent = gap.min(DAY);
    let earlier = even(gap - recent, SHORTEST_SPANS[1], most - most / 4);
    earlier.chain(even(recent, SHORTEST_SPANS[0], most / 4))
}

/// What the `away` rules said at the end of the last absence, until a visitor next acts.
pub fn welcome(world: &World) -> Option<&str> {
    world.welcome.as_deref().filter(|_| !privacy::has_secrets(world))
}

/// Moves the date on by `gap` seconds.
pub(crate) fn cross(world: &mut WorldMut, gap: i64) {
    snapshot::end_all_tasks(world);
    world.is_away = true;
    let pace = world.rules.clock.pace;
    speech::age(world, gap as f64 / pace);
    run_away_rules(world, Stage::Start, 0, gap);
    for span in spans(gap, world.state.len()) {
        // Rates that follow the hour or the season are read in the middle of the span.
        world.state.epoch += span / 2;
        for row in (0..world.state.len()).map(Row::at) {
            if world.is_occupied(row) {
                rise(world, row, span as f64 / pace);
            }
        }
        world.state.epoch += span - span / 2;
        fade(world, (span as f64 / pace) as f32);
        run_away_rules(world, Stage::EachSpan, span, gap);
    }
    greet(world, gap);

    world.is_away = false;
    schedule::put_everyone_in_place(world);
    for row in world.occupied().collect::<Vec<_>>() {
        field::update_rates_of(world, row);
        motion::update_limits(world, row);
        let (now, wake) = (world.now(), &mut world.state.minds.wake[row]);
        if *wake == now.next() {
            // Whoever was interrupted chooses in the very next step.
            *wake = now;
        }
    }
}

/// Crosses the gap that `skip` steps have asked for, if any have.
pub(crate) fn skip(world: &mut WorldMut) {
    if let gap @ 1.. = std::mem::take(&mut world.state.skip) {
        cross(world, gap);
        nearby::rebuild(world);
    }
}

/// Notes that the owner has left a world that keeps running, or has come back after `gap` seconds.
pub(crate) fn note_owner(world: &mut WorldMut, gap: Option<i64>) {
    match gap {
        Some(gap) => greet(world, gap),
        None => {
            world.welcome = None;
            run_away_rules(world, Stage::Start, 0, 0);
        }
    }
}

/// Runs the rules for the end of a gap, and keeps what they say.
fn greet(world: &mut WorldMut, gap: i64) {
    let told = world.events().count();
    run_away_rules(world, Stage::End, 0, gap);
    let news = world.events().skip(told).filter(|event| !event.is_quiet());
    let news: Vec<_> = news.map(|event| event.text()).collect();
    world.welcome = (!news.is_empty()).then(|| news.join(" "));
}

fn run_away_rules(world: &mut WorldMut, stage: Stage, span: i64, gap: i64) {
    let rules = world.rules;
    let locals = [world.moment().seconds, span, gap].map(|seconds| Value::from(seconds as f64));
    let is_away = world.is_away;
    let applies = |rule: &&AwayRule| rule.stage == stage && (is_away || rule.running);
    for rule in rules.persistence.away.iter().filter(applies) {
        nearby::rebuild(world);
        for row in world.rows_of(rule.who).collect::<Vec<_>>() {
            background::spawn(world, row, rule.program, &locals, world.now());
        }
        background::react(world);
        population::recycle_rows(world);
    }
}

/// Lets each of a row's rates act for so long. All start from the same values.
fn rise(world: &mut WorldMut, row: Row, seconds: f64) {
    let rules = world.rules;
    let fields = rules.kinds[world.state.rows.kind[row].index()].rolls.iter();
    let risen: Vec<_> =
        fields.filter_map(|&field| Some((field, risen(world, row, field, seconds)?))).collect();
    for (field, value) in risen {
        world.set_field(row, field, value);
    }
}

/// A rate that falls as its own field rises would overshoot in a long step. So its slope is
/// measured, and the field follows the exponential that has that slope.
fn risen(world: &mut WorldMut, row: Row, field: FieldId, seconds: f64) -> Option<Value> {
    let rules = world.rules;
    let rule = rules.kinds[world.state.rows.kind[row].index()].fields[field.index()].as_ref()?;
    let Nature::Rising(formula) = &rule.nature else { return None };
    let (from, rate) = (world.scope(row).field(row, field).raw(), world.scope(row).number(formula));
    let straight = rule.admit((from + rate * seconds).into());
    if straight.is_none() || straight.raw() == from {
        return None;
    }
    let cells = world.state.fields[field.index()].of_mut(row);
    let held = [cells[0], cells[1]];
    cells[..2].copy_from_slice(&[straight, Value::ZERO]);
    let slope = (world.scope(row).number(formula) - rate) / (straight.raw() - from);
    world.state.fields[field.index()].of_mut(row)[..2].copy_from_slice(&held);
    let eased = || (from + rate * libm::expm1(slope * seconds) / slope).into();
    Some(if slope < 0.0 { eased() } else { straight })
}

/// Ages every bond and memory by so many seconds.
fn fade(world: &mut World, seconds: f32) {
    let left = |half_life: Option<f32>| half_life.map(|time| libm::exp2f(-seconds / time));
    for own in world.state.relations.rows.all_kept_mut() {
        for memory in &mut own.memories {
            let half_life = world.rules.memories[usize::from(memory.kind)].half_life;
            memory.strength *= left(half_life).unwrap_or(1.0);
        }
        for bond in &mut own.bonds {
            for (index, field) in world.rules.bonds.stored().enumerate() {
                if let Some(left) = left(field.half_life) {
                    bond.values[index] = field.faded(&bond.values, index, left);
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_gap_is_covered_exactly_within_the_bounds() {
        for gap in [60, 119, 3600, DAY, DAY + 1, 365 * DAY, 10_000 * 366 * DAY] {
            for rows in [0, 12, 5000, 4_000_000] {
                let spans: Vec<_> = spans(gap, rows).collect();
                assert_eq!(spans.iter().sum::<i64>(), gap);
                let count = spans.len() as i64;
                assert!(count <= MOST_SPANS && (count <= 4 || count * rows as i64 <= MOST_WORK));
            }
        }
    }
}
