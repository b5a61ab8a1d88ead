//! What a viewer is sent, and the bytes in which it travels.

use crate::{
    Bubble, Emote, Footfall, Inspection, Lighting, MeshModels, Operator, Orbit, Page, Panels,
    SceneryModel,
};
use liveling_sim::story::Story;
use serde::Serialize;
use std::borrow::Cow;
use std::sync::Arc;

/// In bytes.
const WORTH_DEFLATING: usize = 32 << 10;
const DEFLATED: u32 = 1 << 31;

/// One moment of a view, with all the news since the frame before.
///
/// A host drops frames by not asking for them. One that it has asked for must be delivered.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Frame {
    /// Seconds of watching. It runs at the same rate whatever the world's speed.
    pub clock: f64,
    /// The world's time, in seconds.
    pub time: f64,
    /// In a view's first frame. The viewer forgets all that it held before.
    pub page: Option<Page>,
    /// The ground and its cover, when they change.
    pub scenery: Option<Section>,
    /// The meshes that the viewer does not have yet, by their hash in hex.
    pub meshes: Vec<(String, Section)>,
    /// For those of them that have any, the artists' files in them.
    pub models: Vec<(String, MeshModels)>,
    /// With `scenery`, the artists' files in it.
    pub scenery_models: Vec<SceneryModel>,
    /// The files that the viewer does not have yet, by their hash in hex. Each is binary glTF.
    pub files: Vec<(String, Section)>,
    /// The meshes that it no longer needs.
    pub dropped: Vec<String>,
    /// Everything in sight. In a solid world these are figures, as `view/figures.rs` packs them.
    /// In a flat world they are batches: a sprite's hash and the length of its copies, `u64` × 2,
    /// then each copy. That is its id, or −1 for a thing and −2 for scenery, `f64`; its place in
    /// the frame before and in this one, `f32` × 4; its tint, `u8` × 3; brightness; heading × 127,
    /// `i8` × 2; scale; and trail. Those three amounts are each a `u8` in which 255 stands for 4.
    /// In place of a heading, a flipbook has its side × 127, `i8`, and its frame, `u8`.
    pub bodies: Section,
    /// Where a body came down, and from what height.
    pub landings: Vec<([f32; 3], f32)>,
    /// The feet that have come down, if the look has `footfalls`.
    pub footfalls: Vec<Footfall>,
    /// While the viewer asks for them, the routes that walkers follow. Each line is `f32` × 6.
    pub routes: Option<Section>,
    /// Likewise the edges of the navigation mesh, when they change.
    pub walkable: Option<Section>,
    /// Who has a symbol over its head, and how fully it shows, from 0 to 1.
    pub emotes: Vec<(u64, Emote, f32)>,
    /// What those in sight are saying.
    pub bubbles: Vec<Bubble>,
    /// If the sun moves.
    pub lighting: Option<Lighting>,
    /// The camera.
    pub camera: Camera,
    /// The selected being.
    pub selected: Option<u64>,
    /// What has happened.
    pub events: Vec<Line>,
    /// A few times a second.
    pub panels: Option<Panels>,
    /// Of the selected being, about once a second while the inspector is open.
    pub inspection: Option<Inspection>,
    /// Filled in by the host, when it changes.
    pub status: Option<Status>,
    /// Filled in by the host.
    pub answers: Vec<Answer>,
    /// The bytes that each [`Section`] stands for.
    #[serde(skip)]
    pub sections: Sections,
}

/// The index of some bytes that follow a frame's JSON.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Section(u32);

/// Gives the zlib form of some bytes.
pub type Deflate = fn(&[u8]) -> Vec<u8>;

/// Bytes that many frames carry, such as a mesh. They are kept once, however many viewers wait for them.
#[derive(Debug)]
pub(super) struct Shared {
    bytes: Box<[u8]>,
    is_deflated: bool,
    /// As a viewer holds them.
    pub size: usize,
}

impl Shared {
    pub fn new(bytes: Vec<u8>, deflate: Option<Deflate>) -> Arc<Self> {
        let size = bytes.len();
        let deflated = deflate.filter(|_| size >= WORTH_DEFLATING).map(|deflate| deflate(&bytes));
        let is_deflated = deflated.is_some();
        Arc::new(Self { bytes: deflated.unwrap_or(bytes).into(), is_deflated, size })
    }
}

#[derive(Clone, Debug)]
enum SectionPlace {
    Own(Vec<u8>),
    Shared(Arc<Shared>),
}

/// The bulk of a frame.
#[derive(Clone, Debug, Default)]
pub struct Sections(Vec<SectionPlace>);

impl Sections {
    pub(super) fn add(&mut self, bytes: Vec<u8>) -> Section {
        self.0.push(SectionPlace::Own(bytes));
        Section(self.0.len() as u32 - 1)
    }

    pub(super) fn share(&mut self, shared: Arc<Shared>) -> Section {
        self.0.push(SectionPlace::Shared(shared));
        Section(self.0.len() as u32 - 1)
    }
}

/// The camera of a [`Frame`].
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Camera {
    /// Where it stands.
    pub orbit: Orbit,
    /// Radians from the top of the picture to the bottom.
    pub field_of_view: f32,
    /// Who moves it.
    pub operator: Operator,
    /// Whom it films.
    pub subject: Option<u64>,
    /// What is lifted away, while it films someone indoors.
    pub cutaway: Option<super::Cutaway>,
    /// Changes when it jumps.
    pub cuts: u32,
    /// The serial of the last [`Control::Take`](super::Control::Take).
    pub heard: u32,
}

/// A sentence for the ticker.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Line {
    /// The world's time.
    pub time: f64,
    /// The event's name.
    pub event: String,
    /// The first being that it is about.
    pub who: Option<u64>,
    /// That being's main colour, as `#rrggbb`.
    pub colour: Option<String>,
    /// The sentence.
    pub text: String,
    /// Whether it is routine, and told only because it happened on camera.
    pub quiet: bool,
    /// Whether the ticker has no room for it, and shows it only on demand.
    pub aside: bool,
    /// If it is a story, that story.
    pub story: Option<Story>,
}

/// How the host is running the world.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Status {
    /// Whether this viewer may send a [`Command`](super::Command).
    pub owner: bool,
    /// Whether time has stopped.
    pub paused: bool,
    /// How many of the world's seconds pass in one.
    pub speed: f32,
    /// The seed, in decimal.
    pub seed: String,
    /// The world's hash, while it stands still.
    pub hash: Option<String>,
    /// For the owner, why the world's files as they were last saved are not those that it runs by.
    pub mistakes: Option<String>,
    /// For the owner, what the last edit of the world's files lost.
    pub losses: Vec<String>,
    /// For the owner, what the world has had to leave undone.
    pub warnings: Vec<String>,
    /// How many times another world has taken this one's place, by a new seed or an import.
    pub run: u32,
}

/// What came of an action, or why any request was refused.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Answer {
    /// The serial of the action, if it was one.
    pub serial: Option<u32>,
    /// Why not. With none, it was done.
    pub refusal: Option<String>,
}

impl Frame {
    /// The form that `viewer/src/frame.ts` reads: the frame as JSON, then its sections. Each
    /// follows its length, a little-endian `u32`, and is padded to a multiple of four bytes. The top
    /// bit of a length says that the section is in zlib form.
    pub fn to_bytes(&self) -> Vec<u8> {
        self.pieces().concat()
    }

    /// Those bytes in pieces, with no copy of any section.
    pub fn pieces(&self) -> Vec<Cow<'_, [u8]>> {
        let json = serde_json::to_vec(self).expect("a frame has no map, so it is always JSON");
        let sections = self.sections.0.iter().map(|part| match part {
            SectionPlace::Own(bytes) => (Cow::from(bytes), 0),
            SectionPlace::Shared(it) => {
                (Cow::from(&*it.bytes), if it.is_deflated { DEFLATED } else { 0 })
            }
        });
        let parts = [(Cow::from(json), 0)].into_iter().chain(sections);
        let framed = parts.flat_map(|(part, mark)| {
            let length = (part.len() as u32 | mark).to_le_bytes().to_vec();
            let padding = &[0; 3][..part.len().next_multiple_of(4) - part.len()];
            [length.into(), part, padding.into()]
        });
        framed.collect()
    }
}
