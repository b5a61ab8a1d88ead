//! The world from above: who is where, doing what, with whom.

use crate::neighbourhood::Neighbourhood;
use crate::{MeshCache, Observed};
use liveling_formula::Colour;
use serde::Serialize;

const UNBUILT: Colour = Colour([160; 3]);

/// The stretch of the world around the camera, in x and z.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Plan {
    /// The middle of the ground.
    pub centre: [f32; 2],
    /// Half the ground's extent.
    pub reach: [f32; 2],
    /// Whether the ground is a disc, or a rectangle.
    pub round: bool,
    /// Beings and things.
    pub marks: Vec<Mark>,
    /// The members of each scene.
    pub scenes: Vec<Vec<u64>>,
}

/// One being or thing on the [`Plan`].
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Mark {
    /// Which.
    pub id: u64,
    /// Its name.
    pub name: String,
    /// Where.
    pub at: [f32; 2],
    /// How wide its body is.
    pub radius: f32,
    /// Its main colour, as `#rrggbb`.
    pub colour: String,
    /// What it is doing. A thing has none.
    pub activity: Option<String>,
}

impl Plan {
    /// Of the patch that the camera is over.
    pub(super) fn of(world: Observed, around: &Neighbourhood, mesh_cache: &mut MeshCache) -> Self {
        let (centre, reach) = (world.land.centre(around.patch), world.land.patch_size() / 2.0);
        let (mut marks, mut scenes) = (Vec::new(), Vec::new());
        for being in around.members(world).filter(|it| !it.is_stowed()) {
            let (id, at) = (being.id(), world.state.motion.position[being.row]);
            let on_sheet = (at - centre).abs().cmple(reach).all();
            if !on_sheet || world.appearance(being.row).body.is_none() {
                continue;
            }
            // A body that waits its turn to be built has its mark all the same.
            let cached = mesh_cache.cached(being).map(|cached| (cached.body.radius, cached.colour));
            let (radius, colour) = cached.unwrap_or((world.radius(being.row), UNBUILT));
            marks.push(Mark {
                id: id.number(),
                name: being.name(),
                at: at.into(),
                radius,
                colour: crate::SpriteStyle::tinted(being, colour).to_string(),
                activity: (!being.is_thing()).then(|| being.activity().unwrap_or_default().into()),
            });
            if being.scene().next() == Some(id) {
                scenes.push(being.scene().map(|id| id.number()).collect());
            }
        }
        let round = world.rules.ground.disc && world.land.patches == 1;
        Self { centre: centre.into(), reach: reach.into(), round, marks, scenes }
    }
}
