//! The trait through which a host supplies the generators of bodies and scenery.

use crate::{Design, Look, Recipe, Scenery, Site};
use liveling_anim::Body;

/// A set of generators.
pub trait BodyMaker: Send + Sync {
    /// What authors may ask for.
    fn recipes(&self) -> &'static [Recipe];

    /// Builds a design that follows one of the recipes. The same design gives the same body.
    fn make(&self, design: &Design) -> Body;

    /// Builds the ground and scatters its cover.
    fn scenery(&self, look: &Look, site: &Site) -> Scenery;
}
