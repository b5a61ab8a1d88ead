//! Runs a world and looks at it. The product's tests share this file.

use liveling_engine::{Being, Id, STEPS_PER_SECOND, World};

/// An event, kept beyond its step.
#[derive(Clone, Debug, PartialEq)]
pub struct Happening {
    pub time: f64,
    pub name: String,
    pub who: Vec<Id>,
    pub text: String,
}

pub trait Observer {
    /// Steps for this many seconds, and gives all that happened.
    fn run(&mut self, seconds: f64) -> Vec<Happening>;

    /// The being or thing of this name. One in `[cast]` is named by its key.
    fn named(&self, name: &str) -> Being<'_>;

    /// A numeric field of the being or thing of this name.
    #[track_caller]
    fn number(&self, name: &str, field: &str) -> f64 {
        self.named(name).number(field).unwrap_or_else(|| panic!("{name} has no number `{field}`"))
    }
}

impl Observer for World {
    fn run(&mut self, seconds: f64) -> Vec<Happening> {
        let mut happenings = Vec::new();
        for _ in 0..(seconds * f64::from(STEPS_PER_SECOND)).round() as u64 {
            self.step();
            happenings.extend(self.events().map(|event| Happening {
                time: event.time(),
                name: event.name().into(),
                who: event.who().into(),
                text: event.text(),
            }));
        }
        happenings
    }

    #[track_caller]
    fn named(&self, name: &str) -> Being<'_> {
        let found = self.all().find(|being| being.name() == name);
        found.unwrap_or_else(|| panic!("nobody is called {name}"))
    }
}

/// When each event of this name happened, in seconds.
pub fn times(happenings: &[Happening], name: &str) -> Vec<f64> {
    happenings.iter().filter(|event| event.name == name).map(|event| event.time).collect()
}

/// The straight distance between two positions.
pub fn distance(from: [f32; 3], to: [f32; 3]) -> f32 {
    from.iter().zip(to).map(|(from, to)| (to - from) * (to - from)).sum::<f32>().sqrt()
}

#[track_caller]
pub fn assert_near(value: impl Into<f64>, expected: f64, tolerance: f64) {
    let value = value.into();
    assert!((value - expected).abs() <= tolerance, "{value} is not {expected} ± {tolerance}");
}
