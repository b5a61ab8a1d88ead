//! What a room allows its viewers. `docs/limits.md` states each of these.

use std::ops::RangeInclusive;
use std::time::Duration;

/// Viewers at a time.
pub const VISITORS: usize = 64;
/// How long a visitor stands waiting for a page that has lost its connection.
pub const ABSENCE: Duration = Duration::from_secs(10);
/// Frames on their way to one viewer.
pub const FRAMES_IN_FLIGHT: u32 = 4;
/// Events and answers that wait for one viewer. None may be dropped, so past this the viewer is.
pub(crate) const BACKLOG: usize = 20_000;
/// The slowest and the fastest that a world may be run.
pub const SPEED: RangeInclusive<f32> = 0.1..=16.0;
/// Steps that may be asked for at once: an hour's.
pub const STEPS: u32 = 108_000;
