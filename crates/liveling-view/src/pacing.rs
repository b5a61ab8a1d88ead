//! Keeps a ticker slow enough to read, by marking as asides the lines that it has no room for.

/// Seconds over which a rate is averaged.
const MEMORY: f32 = 10.0;
/// Lines a second. In a world that gives fewer, all are shown.
const LEISURELY: f32 = 1.5;
/// Lines a second that leave room for one more from near the camera.
const ROOM_FOR_NEAR: f32 = 0.5;
/// Likewise from far away: the ticker has all but stopped.
const ROOM_FOR_FAR: f32 = 0.1;

/// How much an event matters to one viewer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Concern {
    /// A story, or it involves a visitor or the being on camera or the selected one.
    Close,
    /// It happened near the camera.
    Near,
    /// Anything else.
    Far,
}

/// Two rates, in lines a second of watching.
#[derive(Default)]
pub(super) struct Pacing {
    offered: f32,
    shown: f32,
}

impl Pacing {
    pub fn advance(&mut self, seconds: f32) {
        let left = libm::expf(-seconds / MEMORY);
        (self.offered, self.shown) = (self.offered * left, self.shown * left);
    }

    /// Counts a line, and says whether it has to be an aside.
    pub fn sets_aside(&mut self, concern: Concern) -> bool {
        let has_room = match concern {
            Concern::Close => true,
            Concern::Near => self.shown < ROOM_FOR_NEAR,
            Concern::Far => self.shown < ROOM_FOR_FAR,
        };
        let shows = has_room || self.offered < LEISURELY;
        self.offered += 1.0 / MEMORY;
        self.shown += f32::from(shows) / MEMORY;
        !shows
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// How many lines of each concern are shown in 100 s, when all of them come `every` so often.
    fn shown<const N: usize>(concerns: [Concern; N], every: f32) -> [u32; N] {
        let (mut pacing, mut counts) = (Pacing::default(), [0; N]);
        for _ in 0..(100.0 / every).round() as u32 {
            pacing.advance(every);
            for (count, concern) in counts.iter_mut().zip(concerns) {
                *count += u32::from(!pacing.sets_aside(concern));
            }
        }
        counts
    }

    #[test]
    fn a_leisurely_world_is_told_in_full() {
        assert_eq!(shown([Concern::Far, Concern::Near], 2.0), [50, 50]);
    }

    #[test]
    fn in_a_busy_world_the_near_crowds_out_the_far_and_nothing_crowds_out_the_close() {
        let [far, near] = shown([Concern::Far, Concern::Near], 0.25);
        assert!(far <= 10 && (45..70).contains(&near), "{far} far, {near} near");
        assert_eq!(shown([Concern::Near, Concern::Close], 0.25)[1], 400);
    }

    #[test]
    fn the_ticker_never_stops_while_something_happens() {
        assert!(shown([Concern::Far], 0.2)[0] > 25);
    }
}
