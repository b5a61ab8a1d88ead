//! Picks the clips in which a model stands, walks and runs, and measures how fast its feet go.

use crate::naming::words;
use crate::probes::{Probes, chained, sampled};
use crate::{Handling, Model, Pick, standing};
use glam::{Quat, Vec3, Vec4};
use liveling_anim::{Body, Clip, Pace, Track, Transform};
use std::sync::Arc;

/// For standing, walking and running, the words that name such a clip, the best first.
const NAMES: [&[&str]; 3] = [
    &["idle", "stand", "survey", "breathing", "rest"],
    &["walk", "walking"],
    &["run", "running", "jog", "jogging", "gallop", "trot", "sprint"],
];
/// Words that may stand beside those without changing what the clip is.
const PLAIN: [&str; 9] = ["loop", "cycle", "fwd", "forward", "a", "in", "place", "normal", "anim"];
const SAMPLES: usize = 120;
/// Feet slower than this many heights a second are not going anywhere.
const SLOWEST: f32 = 0.1;

/// The clip whose name says this and least besides.
fn by_name(clips: &[Arc<Clip>], names: &[&str]) -> Option<usize> {
    let ranked =
        clips.iter().enumerate().filter(|it| it.1.seconds > 0.0).filter_map(|(index, clip)| {
            let words = words(clip.name.rsplit('|').next()?);
            let rank = names.iter().position(|name| words.iter().any(|word| word == name))?;
            Some((words.iter().filter(|word| !PLAIN.contains(&word.as_str())).count(), rank, index))
        });
    ranked.min().map(|best| best.2)
}

/// Takes out whatever way a clip makes over the ground, since the world moves the body.
fn on_the_spot(clip: &mut Clip) {
    for keys in clip.tracks.iter_mut().map(|track| &mut track.translation) {
        if let [(start, first), .., (end, last)] = keys[..]
            && end > start
        {
            keys.iter_mut()
                .for_each(|key| key.1 -= (last - first) * (key.0 - start) / (end - start));
        }
    }
}

/// How fast the ground would have to pass for the feet on it to stay put, and when the leftmost
/// foot is furthest ahead. The body is 1 high.
fn measure(body: &Body, clip: &Arc<Clip>) -> Pace {
    let (probes, step) = (Probes::new(body, |_| true), clip.seconds / SAMPLES as f32);
    let frames: Vec<_> = (0..=SAMPLES)
        .map(|frame| {
            probes.placed(&chained(&body.rig, &sampled(&body.rig, clip, step * frame as f32)))
        })
        .collect();
    let lowest =
        |frame: &[Vec3]| (0..frame.len()).min_by(|&a, &b| frame[a].y.total_cmp(&frame[b].y));
    let treads = frames.windows(2).filter_map(|pair| {
        let probe = lowest(&pair[0])?;
        Some((pair[0][probe], (pair[0][probe].z - pair[1][probe].z) / step, probe))
    });
    let mut treads: Vec<_> = treads.collect();
    // In a run most frames have no foot down.
    let floor = treads.iter().map(|tread| tread.0.y).fold(f32::MAX, f32::min).max(0.0);
    treads.retain(|tread| tread.0.y < floor + 0.02);
    // Some clips drag a foot forward through the floor. Those that mostly do so go backward.
    let touching = treads.len();
    treads.retain(|tread| tread.1 > 0.0);
    if 3 * treads.len() < touching {
        treads.clear();
    }
    treads.sort_by(|a, b| a.1.total_cmp(&b.1));
    let speed = treads.get(treads.len() / 2).map(|tread| tread.1).filter(|speed| speed.is_finite());
    let left = treads.iter().max_by(|a, b| a.0.x.total_cmp(&b.0.x)).map(|tread| tread.2);
    let ahead = left
        .and_then(|at| (0..SAMPLES).max_by(|&a, &b| frames[a][at].z.total_cmp(&frames[b][at].z)));
    let phase = ahead.unwrap_or(0) as f32 / SAMPLES as f32;
    Pace { clip: clip.clone(), speed: speed.unwrap_or(0.0), phase }
}

/// The mean of a walk, as a way to stand for a model that has none.
fn mean_pose(body: &Body, walk: &Clip) -> Clip {
    let time = |frame: usize| walk.seconds * frame as f32 / SAMPLES as f32;
    let poses: Vec<_> = (0..SAMPLES).map(|frame| sampled(&body.rig, walk, time(frame))).collect();
    let tracks = walk.tracks.iter().map(|&Track { bone, .. }| {
        let locals = || poses.iter().map(|pose| pose[bone.index()]);
        let first = poses[0][bone.index()].rotation;
        let turns = locals().map(|it| Vec4::from(it.rotation) * it.rotation.dot(first).signum());
        Track {
            bone,
            translation: vec![(
                0.0,
                locals().map(|it| it.translation).sum::<Vec3>() / SAMPLES as f32,
            )],
            rotation: vec![(0.0, Quat::from_vec4(turns.sum()).normalize())],
            scale: Vec::new(),
        }
    });
    Clip { tracks: tracks.collect(), ..Clip::default() }
}

/// The clips for standing, walking and running.
fn picked(body: &Body, handling: &Handling) -> [Option<usize>; 3] {
    [0, 1, 2].map(|pace| match &handling.paces[pace] {
        Pick::ByName => by_name(&body.clips, NAMES[pace]),
        Pick::Named(name) => body.clips.iter().position(|clip| clip.name == *name),
        Pick::Nothing => None,
    })
}

/// No turn if the clip that is called its walk carries it forward, and otherwise the one of `turns`
/// after which that goes fastest. Nothing if it has no such clip, or that goes nowhere.
pub(super) fn forward_turn(body: &Body, handling: &Handling, turns: &[f32]) -> Option<f32> {
    let plain = |pace: usize| {
        by_name(&body.clips, NAMES[pace])
            .filter(|&it| picked(body, handling)[pace].is_none_or(|used| used == it))
    };
    let mut clip = (*body.clips[plain(1).or(plain(2))?]).clone();
    // A clip that is named for going backward or sideways says nothing of where the front is.
    words(clip.name.rsplit('|').next()?)
        .iter()
        .all(|it| PLAIN.contains(&&**it) || NAMES[1..].concat().contains(&&**it))
        .then_some(())?;
    on_the_spot(&mut clip);
    let clip = Arc::new(clip);
    if measure(body, &clip).speed > SLOWEST {
        return Some(0.0);
    }
    let speed_after = |&turn: &f32| {
        let mut turned = body.clone();
        standing::place(
            &mut turned,
            Transform { rotation: Quat::from_rotation_y(turn), ..Transform::at(Vec3::ZERO) },
        );
        (turn, measure(&turned, &clip).speed)
    };
    turns
        .iter()
        .map(speed_after)
        .filter(|it| it.1 > SLOWEST)
        .max_by(|a, b| a.1.total_cmp(&b.1))
        .map(|it| it.0)
}

impl Model {
    /// Whether a clip is named as its walk or its run, and is not used as that.
    pub fn passes_over(&self, clip: &Clip) -> bool {
        let named = NAMES[1..].iter().filter_map(|names| by_name(&self.body.clips, names));
        named.map(|index| &self.body.clips[index].name).any(|name| *name == clip.name)
            && self.body.paces.iter().all(|pace| pace.clip.name != clip.name)
    }
}

/// The slowest first. A person with no walk gets none, and so has the computed gait.
pub(super) fn choose(body: &Body, handling: &Handling) -> Result<Vec<Pace>, String> {
    let [mut idle, walk, run] = picked(body, handling);
    // A file with one clip seldom says what it is.
    let only = (body.clips.len() == 1 && idle.or(walk).or(run).is_none()).then_some(0);
    let walk = walk.or(only.filter(|_| handling.paces[1] == Pick::ByName));
    let mut paces = Vec::new();
    for (index, pick) in [walk, run].into_iter().zip(&handling.paces[1..]) {
        let Some(index) = index else { continue };
        let mut clip = (*body.clips[index]).clone();
        on_the_spot(&mut clip);
        match (measure(body, &Arc::new(clip)), pick) {
            (pace, _) if pace.speed > SLOWEST => paces.push(pace),
            (_, Pick::Named(name)) => {
                return Err(format!(
                    "its feet do not carry it forward in `{name}`: check the clip, and `faces`"
                ));
            }
            _ => idle = idle.or(only.filter(|_| handling.paces[0] == Pick::ByName)),
        }
    }
    paces.sort_by(|a, b| a.speed.total_cmp(&b.speed));
    let standing = match (idle, paces.first()) {
        (_, None) if body.humanoid.is_some() => return Ok(Vec::new()),
        (Some(idle), _) => body.clips[idle].clone(),
        (None, Some(walk)) => Arc::new(mean_pose(body, &walk.clip)),
        (None, None) => return Ok(Vec::new()),
    };
    paces.insert(0, Pace { clip: standing, speed: 0.0, phase: 0.0 });
    Ok(paces)
}
