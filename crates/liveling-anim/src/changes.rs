//! Notices when a clip comes, goes or is released, which calls for a transition.

use crate::{Layer, MOST_LAYERS};

/// A clip that comes or goes at less than this weight is being faded, and needs no transition.
const FAINT: f32 = 0.05;

/// What was playing on one layer.
#[derive(Clone, Copy, Debug)]
struct Played {
    /// Its serial number, and whether it was in its ending.
    which: (u64, bool),
    weight: f32,
    /// Seconds that it takes to get into it, and out of it.
    entry: f32,
    leave: f32,
}

#[derive(Clone, Debug, Default)]
pub struct Changes([Option<Played>; MOST_LAYERS]);

impl Changes {
    /// If anything has changed since the last frame, the seconds that the change may take.
    pub fn note(&mut self, layers: &[Option<Layer>]) -> Option<f32> {
        let mut change: Option<f32> = None;
        for (slot, before) in self.0.iter_mut().enumerate() {
            let now = layers.get(slot).and_then(Option::as_ref).and_then(|layer| {
                let moment = layer.gesture.moment(layer.elapsed, layer.released)?;
                let [entry, leave] = [moment.entry, layer.gesture.leave].map(|it| it / layer.speed);
                Some(Played {
                    which: (layer.serial, moment.ending),
                    weight: layer.weight,
                    entry,
                    leave,
                })
            });
            let was = std::mem::replace(before, now);
            let shows = [was, now].into_iter().flatten().any(|played| played.weight > FAINT);
            if shows && was.map(|it| it.which) != now.map(|it| it.which) {
                let given = now.map(|it| it.entry).or(was.map(|it| it.leave));
                change = given.into_iter().chain(change).reduce(f32::max);
            }
        }
        change
    }
}
