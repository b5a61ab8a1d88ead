//! Crosses a gap in the date, in a bounded number of coarse steps.
//!
//! Only declared rates, fading and the `away` rules take effect. `time` does not move.

use super::{FieldId, KindSet, Nature, Row, World};
use crate::formula::Value;
use crate::mind::ProgramId;

const DAY: i64 = 86_400;
/// The most coarse steps, and the most that those times the number of beings and things may be.
const MOST_SPANS: i64 = 1200;
const MOST_WORK: i64 = 200_000;
/// In seconds: the shortest coarse step of a gap's last day, and of the time before that.
const SHORTEST_SPANS: [i64; 2] = [60, 900];

/// When in a gap a rule runs.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Stage {
    Start,
    EachSpan,
    End,
}

/// Its locals are the date, which keys its dice, then `span` and `gap`.
pub(crate) struct AwayRule {
    pub who: KindSet,
    pub stage: Stage,
    pub program: ProgramId,
}

/// What a world says about being kept for a long time.
#[derive(Default)]
pub(crate) struct Keeping {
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

impl World {
    /// What the `away` rules said at the end of the last absence, until a visitor next acts.
    pub fn welcome(&self) -> Option<&str> {
        self.welcome.as_deref().filter(|_| !self.has_secrets())
    }

    /// Moves the date on by `gap` seconds.
    pub(super) fn cross(&mut self, gap: i64) {
        self.wind_up();
        self.is_away = true;
        self.run_away_rules(Stage::Start, 0, gap);
        for span in spans(gap, self.state.len()) {
            // Rates that follow the hour or the season are read in the middle of the span.
            self.state.epoch += span / 2;
            for row in (0..self.state.len()).map(Row::at) {
                if self.is_occupied(row) {
                    self.rise(row, span as f64);
                }
            }
            self.state.epoch += span - span / 2;
            self.fade(span as f32);
            self.run_away_rules(Stage::EachSpan, span, gap);
        }
        let told = self.events().count();
        self.run_away_rules(Stage::End, 0, gap);
        let news = self.events().skip(told).filter(|event| !event.is_quiet());
        let news: Vec<_> = news.map(|event| event.text()).collect();
        self.welcome = (!news.is_empty()).then(|| news.join(" "));

        self.is_away = false;
        for row in self.occupied().collect::<Vec<_>>() {
            self.revise_rates_of(row);
            self.revise_limits(row);
            let wake = &mut self.state.minds.wake[row];
            if *wake == self.state.now.next() {
                // Whoever was interrupted chooses in the very next step.
                *wake = self.state.now;
            }
        }
    }

    fn run_away_rules(&mut self, stage: Stage, span: i64, gap: i64) {
        let rules = self.rules.clone();
        let locals = [self.moment().seconds, span, gap].map(|seconds| Value::from(seconds as f64));
        for rule in rules.keeping.away.iter().filter(|rule| rule.stage == stage) {
            self.sense();
            for row in self.rows_of(rule.who).collect::<Vec<_>>() {
                self.send_on_errand(row, rule.program, &locals, self.now());
            }
            self.react();
            self.recycle();
        }
    }

    /// Lets each of a row's rates act for so long. All start from the same values.
    fn rise(&mut self, row: Row, seconds: f64) {
        let rules = self.rules.clone();
        let fields = rules.kinds[self.state.rows.kind[row].index()].rolls.iter();
        let risen: Vec<_> =
            fields.filter_map(|&field| Some((field, self.risen(row, field, seconds)?))).collect();
        for (field, value) in risen {
            self.set_field(row, field, value);
        }
    }

    /// A rate that falls as its own field rises would overshoot in a long step. So its slope is
    /// measured, and the field follows the exponential that has that slope.
    fn risen(&mut self, row: Row, field: FieldId, seconds: f64) -> Option<Value> {
        let rules = self.rules.clone();
        let rule = rules.kinds[self.state.rows.kind[row].index()].fields[field.index()].as_ref()?;
        let Nature::Rising(formula) = &rule.nature else { return None };
        let (from, rate) =
            (self.scope(row).field(row, field).raw(), self.scope(row).number(formula));
        let straight = rule.admit((from + rate * seconds).into());
        if straight.is_none() || straight.raw() == from {
            return None;
        }
        let cells = self.state.fields[field.index()].of_mut(row);
        let held = [cells[0], cells[1]];
        cells[..2].copy_from_slice(&[straight, Value::ZERO]);
        let slope = (self.scope(row).number(formula) - rate) / (straight.raw() - from);
        self.state.fields[field.index()].of_mut(row)[..2].copy_from_slice(&held);
        let eased = || (from + rate * libm::expm1(slope * seconds) / slope).into();
        Some(if slope < 0.0 { eased() } else { straight })
    }

    /// Ages every bond and memory by so many seconds.
    fn fade(&mut self, seconds: f32) {
        let left = |half_life: Option<f32>| half_life.map(|time| libm::exp2f(-seconds / time));
        for own in &mut self.state.recollections.rows {
            for memory in &mut own.memories {
                let half_life = self.rules.memories[usize::from(memory.kind)].half_life;
                memory.strength *= left(half_life).unwrap_or(1.0);
            }
            for bond in &mut own.bonds {
                for (value, field) in bond.values.iter_mut().zip(self.rules.bonds.stored()) {
                    if let Some(left) = left(field.half_life) {
                        *value = field.start + (*value - field.start) * left;
                    }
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
