//! What is known of a person, and the rest as the survey predicts it.

use super::normal::{Normal, VARIABLES};
use super::{Measure, Measures, Sex, fitted};
use std::fmt;

const MASS: usize = Measure::COUNT;
const AGE: usize = Measure::COUNT + 1;
/// In kilograms.
pub(super) const MASSES: (f32, f32) = (25.0, 200.0);
/// In years.
pub(super) const AGES: (f32, f32) = (10.0, 120.0);
/// The model knows nothing of ages outside these, so it takes the nearer.
const SURVEYED_AGES: (f32, f32) = (17.0, 58.0);
/// How many standard deviations a measure may lie from what the others predict. Everyone in the
/// survey is within it.
const FURTHEST: f64 = 8.0;
/// The same for each roll of a stranger, who should be nobody's record.
const FURTHEST_ROLLED: f64 = 2.5;

/// A person's sex, and any part of their measures.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Known {
    /// Picks the model.
    pub sex: Sex,
    /// In years.
    pub age: Option<f32>,
    /// In kilograms. It helps to predict the girths that are left out.
    pub mass: Option<f32>,
    measures: [Option<f32>; Measure::COUNT],
}

/// A measure that no adult has, alone or together with the others given.
#[derive(Clone, Debug, PartialEq)]
pub struct Impossible {
    /// The measure's name, `mass` or `age`.
    pub name: &'static str,
    message: String,
}

impl fmt::Display for Impossible {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.message)
    }
}

impl std::error::Error for Impossible {}

/// A variable's name, unit and range.
fn describe(variable: usize) -> (&'static str, &'static str, (f32, f32)) {
    match variable {
        MASS => ("mass", "kg", MASSES),
        AGE => ("age", "years", AGES),
        _ => (Measure::ALL[variable].name(), "m", Measure::ALL[variable].range()),
    }
}

fn within_range(variable: usize, value: f32) -> f32 {
    let (least, most) = describe(variable).2;
    value.clamp(least, most)
}

/// A value as the model has it.
fn logarithm(variable: usize, value: f32) -> f64 {
    let (youngest, oldest) = SURVEYED_AGES;
    libm::log(f64::from(if variable == AGE { value.clamp(youngest, oldest) } else { value }))
}

/// How many deviations a given variable lies from what the rest of `model` predicts.
fn oddness(model: &Normal, (variable, value): (usize, f32)) -> f64 {
    let (mean, deviation) = model.predict(variable);
    (logarithm(variable, value) - mean).abs() / deviation
}

/// A number with no more digits than a tape gives.
fn rounded(value: f64) -> f64 {
    let steps = if value.abs() < 10.0 { 1000.0 } else { 10.0 };
    (value * steps).round() / steps
}

impl Known {
    /// Nothing but the sex.
    pub const fn new(sex: Sex) -> Self {
        Self { sex, age: None, mass: None, measures: [None; Measure::COUNT] }
    }

    /// The same, with one measure given in metres.
    #[must_use]
    pub const fn with(mut self, measure: Measure, metres: f32) -> Self {
        self.measures[measure as usize] = Some(metres);
        self
    }

    /// A measure in metres, if it is given.
    pub fn get(&self, measure: Measure) -> Option<f32> {
        self.measures[measure as usize]
    }

    /// A plausible adult, with age, mass and every measure. With no `sex`, the seed picks that too.
    pub fn stranger(seed: u64, sex: Option<Sex>) -> Self {
        let mut dice = fastrand::Rng::with_seed(seed);
        let rolled = Sex::ALL[usize::from(dice.bool())];
        let mut person = Self::new(sex.unwrap_or(rolled));
        // Soldiers are mostly young. Strangers are not.
        person.age = Some(dice.u32(18..=70) as f32);
        let mut model = person.model(|_| true);
        for variable in 0..AGE {
            let radius = (-2.0 * libm::log(1.0 - dice.f64())).sqrt();
            let roll = radius * libm::cos(dice.f64() * std::f64::consts::TAU);
            let roll = roll.clamp(-FURTHEST_ROLLED, FURTHEST_ROLLED);
            let (mean, deviation) = model.predict(variable);
            let value = mean + roll * deviation;
            model.observe(variable, value);
            *person.slot(variable) = Some(within_range(variable, libm::exp(value) as f32));
        }
        person
    }

    /// The same measures, with the sex of which they are more typical.
    #[must_use]
    pub fn with_likelier_sex(self) -> Self {
        let [male, female] = Sex::ALL.map(|sex| {
            let mut model = Self::new(sex).model(|_| false);
            let density = |(variable, value)| model.observe(variable, logarithm(variable, value));
            self.given().map(density).sum::<f64>()
        });
        Self { sex: if female > male { Sex::Female } else { Sex::Male }, ..self }
    }

    /// Every measure: those given as they are, and the likeliest value of each of the others.
    pub fn complete(&self) -> Result<Measures, Impossible> {
        for (variable, value) in self.given() {
            let (name, unit, (least, most)) = describe(variable);
            if !(least..=most).contains(&value) {
                let value = rounded(value.into());
                let message = format!(
                    "`{name}` is {value} {unit}, but a body can be built only for {least} to {most} {unit}"
                );
                return Err(Impossible { name, message });
            }
        }
        match self.oddest() {
            Some(variable) => Err(self.conflict(variable)),
            None => Ok(self.predicted()),
        }
    }

    /// As [`complete`](Self::complete), but what it would refuse is moved until it is possible.
    pub fn nearest(&self) -> Measures {
        const MOST_MOVES: usize = 200;
        let mut person = *self;
        for (variable, value) in self.given() {
            *person.slot(variable) = (!value.is_nan()).then(|| within_range(variable, value));
        }
        for _ in 0..MOST_MOVES {
            let Some(variable) = person.oddest() else { break };
            // Going a little further than needed keeps two measures from taking turns for long.
            let (least, most) = person.allowed(variable, FURTHEST * 0.9);
            let slot = person.slot(variable);
            *slot =
                slot.map(|value| within_range(variable, value.clamp(least as f32, most as f32)));
        }
        person.predicted()
    }

    fn slot(&mut self, variable: usize) -> &mut Option<f32> {
        match variable {
            MASS => &mut self.mass,
            AGE => &mut self.age,
            _ => &mut self.measures[variable],
        }
    }

    fn given(&self) -> impl Iterator<Item = (usize, f32)> + use<> {
        let values = self.measures.into_iter().chain([self.mass, self.age]);
        (0..VARIABLES).zip(values).filter_map(|(variable, value)| Some((variable, value?)))
    }

    /// The model once it has seen those of the given variables that pass `seen`.
    fn model(&self, seen: impl Fn(usize) -> bool) -> Normal {
        let mut model = Normal::new(match self.sex {
            Sex::Male => &fitted::MALE,
            Sex::Female => &fitted::FEMALE,
        });
        for (variable, value) in self.given().filter(|&(variable, _)| seen(variable)) {
            model.observe(variable, logarithm(variable, value));
        }
        model
    }

    fn predicted(&self) -> Measures {
        let (model, mut all) = (self.model(|_| true), Measures::default());
        for (variable, measure) in Measure::ALL.into_iter().enumerate() {
            let likeliest = || within_range(variable, libm::exp(model.predict(variable).0) as f32);
            all[measure] = self.get(measure).unwrap_or_else(likeliest);
        }
        all
    }

    /// The variable that is furthest from what the rest predict, if it is too far.
    fn oddest(&self) -> Option<usize> {
        let judged = || self.given().filter(|&(variable, _)| variable != AGE);
        // Alone, a measure is held only to its range.
        judged().nth(1)?;
        let model = self.model(|_| true);
        let scored = judged().map(|given| (given.0, oddness(&model, given)));
        let (variable, oddness) = scored.max_by(|a, b| a.1.total_cmp(&b.1))?;
        (oddness > FURTHEST).then_some(variable)
    }

    /// The values within `deviations` of what the rest predict for a variable.
    fn allowed(&self, variable: usize, deviations: f64) -> (f64, f64) {
        let (mean, deviation) = self.model(|_| true).predict(variable);
        (libm::exp(mean - deviations * deviation), libm::exp(mean + deviations * deviation))
    }

    /// Names the odd variable, and the other that is most at odds with it.
    fn conflict(&self, odd: usize) -> Impossible {
        let spell = |(variable, value): (usize, f32)| {
            let (name, unit, _) = describe(variable);
            format!("`{name}` of {} {unit}", rounded(value.into()))
        };
        let (own, others): (Vec<_>, Vec<_>) =
            self.given().filter(|given| given.0 != AGE).partition(|given| given.0 == odd);
        let against = |other: usize| oddness(&self.model(|seen| seen == other), own[0]);
        let worst = others.iter().copied().max_by(|a, b| against(a.0).total_cmp(&against(b.0)));
        let rest = if others.len() > 1 { " and the other measures" } else { "" };
        let (name, unit, _) = describe(odd);
        let (least, most) = self.allowed(odd, 3.0);
        let message = format!(
            "a {} is impossible with a {}{rest}: expected about {} to {} {unit}",
            spell(own[0]),
            worst.map(spell).unwrap_or_default(),
            rounded(least),
            rounded(most),
        );
        Impossible { name, message }
    }
}
