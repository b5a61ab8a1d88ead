//! Speech bubbles, and the mouths under them.

use crate::{Cutaway, Observed, ObservedBeing};
use glam::{Vec3, Vec3Swizzles};
use liveling_sim::story::Speech;
use liveling_sim::world::privacy;
use serde::Serialize;

/// More at once could not be read.
const MOST_BUBBLES: usize = 5;
/// Nobody has one who is more metres than this from the camera's target.
const EARSHOT: f32 = 14.0;
/// In metres: the height of a head that is not drawn, and how far over a head a roof is looked for.
const HEAD: f32 = 1.7;
const ROOF: f32 = 12.0;
/// Seconds at the end of a line in which the mouth is still.
const SILENCE: f64 = 0.7;

/// What someone in sight is saying.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Bubble {
    /// Who says it.
    pub id: u64,
    /// What they are called.
    pub name: String,
    /// Where they are.
    pub at: [f32; 3],
    /// The world's time when they began.
    pub time: f64,
    /// The line, in the viewer's language.
    pub text: String,
}

/// Those nearest to the camera's `target`, nearest first.
pub(super) fn bubbles(
    world: Observed,
    target: Vec3,
    cutaway: Option<Cutaway>,
    language: &str,
) -> Vec<Bubble> {
    let apart = |it: &ObservedBeing| target.xz().distance(world.state.motion.position[it.row]);
    let is_heard = |it: &ObservedBeing| {
        world.rules.flat || apart(it) < EARSHOT && is_in_the_open(*it, cutaway)
    };
    let speakers = world.state.talk.latest.keys().filter_map(|&id| world.get(id));
    let speakers =
        speakers.filter(|it| it.speech().is_some() && !privacy::withholds(&world, it.id()));
    let mut speakers: Vec<_> = speakers.filter(is_heard).collect();
    speakers.sort_by(|one, other| apart(one).total_cmp(&apart(other)));
    let bubble = |being: ObservedBeing| {
        let speech = being.speech()?;
        let (name, text) =
            (world.called(being.id()), world.presentation.translate(speech, language));
        Some(Bubble {
            id: being.id().number(),
            name,
            at: being.position(),
            time: speech.time(),
            text,
        })
    };
    speakers.into_iter().take(MOST_BUBBLES).filter_map(bubble).collect()
}

/// Whether someone is neither cut away, nor under a roof that still stands.
fn is_in_the_open(being: ObservedBeing, cutaway: Option<Cutaway>) -> bool {
    let head = Vec3::from(being.position()) + Vec3::Y * HEAD;
    let is_cut = |point| cutaway.is_some_and(|it| it.hides(point));
    let roof = being.world.level.as_ref().and_then(|level| level.ray(head, head + Vec3::Y * ROOF));
    !is_cut(head) && roof.is_none_or(|(share, _)| is_cut(head + Vec3::Y * share * ROOF))
}

/// How far a mouth is open, from 0 to 1. It follows the letters of the line: wide for a vowel, or
/// for a character that is a syllable, and shut for a pause or a sound of the lips.
pub(super) fn mouth(speech: Speech, now: f64) -> f32 {
    let openness = |letter: char| match letter.to_ascii_lowercase() {
        'a' | 'o' => 1.0,
        'e' | 'i' | 'u' | 'y' => 0.7,
        'b' | 'm' | 'p' | 'f' | 'v' => 0.0,
        letter if letter.is_ascii_alphabetic() => 0.2,
        letter if letter.is_alphanumeric() => 0.3 + 0.35 * (u32::from(letter) % 3) as f32,
        _ => 0.0,
    };
    let letters: Vec<_> = [0.0].into_iter().chain(speech.text().chars().map(openness)).collect();
    let at = (now - speech.time()) / (speech.seconds() - SILENCE) * letters.len() as f64;
    let [from, to] = [0, 1].map(|next| letters.get(at as usize + next).copied().unwrap_or(0.0));
    from + (to - from) * at.fract() as f32
}
