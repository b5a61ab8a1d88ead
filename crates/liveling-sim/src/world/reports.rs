//! Reports of where a host's bodies are, in a form that allocates nothing.

use super::{Input, Refusal, RefusalKind, WorldMut, host};
use crate::motion::{BodyReport, LARGEST_LIMIT, hosted};
use liveling_formula::Id;

/// What [`Input::report`] says, for a host that reports many bodies in every step. It becomes that
/// input, to be recorded.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Report {
    /// Whose body it is.
    pub being: Id,
    /// Its feet.
    pub at: [f32; 3],
    /// Without it, this follows from the last report.
    pub velocity: Option<[f32; 3]>,
    /// Without it, the engine goes on turning the body.
    pub heading: Option<[f32; 3]>,
    /// How far it is above the host's ground.
    pub altitude: f32,
}

impl Report {
    /// Of a body that is on the ground.
    pub fn new(being: Id, at: [f32; 3]) -> Self {
        Self { being, at, velocity: None, heading: None, altitude: 0.0 }
    }
}

impl From<Report> for Input {
    fn from(Report { being, at, velocity, heading, altitude }: Report) -> Self {
        let input = Self::report(being, at).with("velocity", velocity).with("heading", heading);
        input.with("altitude", altitude)
    }
}

/// Does what sending it as an input does.
pub fn send(world: &mut WorldMut, report: Report) -> Result<(), Refusal> {
    world.event_log.open();
    let refuse = |kind, why: &str| Refusal::new(kind, format!("`{}`: {why}", host::REPORT));
    let gone = || {
        refuse(
            RefusalKind::Gone,
            &format!("nobody has the id {}, or has it any longer", report.being),
        )
    };
    let row = world.row(report.being).ok_or_else(gone)?;
    let read = |parts: [f32; 3]| {
        let why =
            || refuse(RefusalKind::Invalid, &format!("expected numbers up to 1e9, not {parts:?}"));
        world.read_parts(&parts.map(f64::from)).ok_or_else(why)
    };
    let ((at, height), velocity) = (read(report.at)?, report.velocity.map(read).transpose()?);
    let heading = report.heading.map(read).transpose()?.and_then(|it| it.0.try_normalize());
    if !(0.0..=LARGEST_LIMIT).contains(&report.altitude) {
        return Err(refuse(RefusalKind::Invalid, &format!("{} is no `altitude`", report.altitude)));
    }
    hosted::report(
        world,
        row,
        BodyReport { at, height, altitude: report.altitude, velocity, heading },
    );
    Ok(())
}
