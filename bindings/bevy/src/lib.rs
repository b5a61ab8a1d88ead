//! NPCs that seem alive, for Bevy. Add [`LivelingPlugin`] and insert a [`Liveling`]. Its beings then come as
//! entities, and [`LiveWorld`] is there to read and to send inputs to.
//!
//! liveling's `docs/bevy.md` is the guide.

#[cfg(feature = "draw")]
mod bodies;
mod entities;
mod files;
mod loading;
mod stepping;

#[cfg(feature = "draw")]
pub use bodies::{BodyRange, OwnBody, PosedSkeleton};
pub use entities::{Being, Driven, Intent, Speech};
pub use files::WorldFiles;
pub use liveling;
pub use loading::{Liveling, LoadFailed};
pub use stepping::{Happened, LiveWorld, StepBegan};

use bevy_app::prelude::*;
use bevy_asset::AssetApp;
use bevy_ecs::prelude::*;
use bevy_transform::TransformSystems;

/// Add it after the `AssetPlugin`.
pub struct LivelingPlugin;

/// For ordering your own systems.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum LivelingSystems {
    /// In `FixedUpdate`: reports the [`Driven`], steps the world, and writes intents, speech and messages.
    Step,
    /// In `PostUpdate`: places the others between two steps, and poses bodies.
    Place,
}

impl Plugin for LivelingPlugin {
    fn build(&self, app: &mut App) {
        let step = (stepping::step, entities::spawn_and_despawn, entities::write_intents).chain();
        app.init_asset::<WorldFiles>()
            .init_asset_loader::<files::FolderLoader>()
            .add_message::<Happened>()
            .add_message::<StepBegan>()
            .add_message::<LoadFailed>()
            .configure_sets(FixedUpdate, LivelingSystems::Step.run_if(resource_exists::<LiveWorld>))
            .configure_sets(
                PostUpdate,
                LivelingSystems::Place
                    .run_if(resource_exists::<LiveWorld>)
                    .before(TransformSystems::Propagate),
            )
            .add_systems(PreUpdate, loading::load)
            .add_systems(FixedUpdate, step.in_set(LivelingSystems::Step))
            .add_systems(PostUpdate, entities::place.in_set(LivelingSystems::Place))
            .add_observer(entities::remove_being)
            .add_observer(entities::release_body);
        #[cfg(feature = "draw")]
        bodies::add_to(app);
    }
}
