//! The rules of presentation: all that a world's files say about how it is shown. The step reads none of it.

use crate::expect::Expectation;
use crate::report::ReportPlan;
use crate::{CameraRules, Emote, FlatLook, Layout, LightPlan, SpriteStyle, Translation};
use glam::Vec3;
use liveling_anim::{Mask, ModelFile};
use liveling_assets::LevelArt;
use liveling_formula::{Expr, FieldId};
use liveling_recipes::{Building, Design, Look, ParamEvaluator, ParamFormula, Recipe};
use liveling_sim::eval::Scope;
use std::sync::Arc;

/// How a world is drawn, filmed, laid out on its page and reported on.
#[derive(Default)]
pub struct Presentation {
    pub title: String,
    pub about: String,
    pub look: Look,
    pub flat_look: FlatLook,
    pub camera: CameraRules,
    /// How much a being needs the camera now.
    pub urgency: Option<Expr>,
    pub page: Layout,
    pub report: ReportPlan,
    pub expectations: Vec<Expectation>,
    /// By kind.
    pub kinds: Vec<Appearance>,
    /// The name of every layer of pose that any kind has. Everyone has the first.
    pub layers: Vec<String>,
    pub translations: Vec<Translation>,
    pub level: Option<LevelArt>,
    /// Every artist's file that may be drawn.
    pub files: Vec<Arc<ModelFile>>,
    /// What those have that is not shown, each as a sentence that starts with its file.
    pub losses: Vec<String>,
}

/// How one kind is shown.
pub struct Appearance {
    pub body: Option<BodyPlan>,
    /// The first whose condition holds shows over its head.
    pub emotes: Vec<(Emote, Expr)>,
    /// Its layers of pose, lowest first.
    pub pose: Vec<LayerPlan>,
    pub grip: GripPlan,
    pub building: Option<Building>,
    pub light: Option<LightPlan>,
}

/// A kind's `grip`, in its body's space.
#[derive(Clone, Copy, Default)]
pub struct GripPlan {
    pub at: Option<Vec3>,
    pub handle: Option<Vec3>,
}

/// A `body` table.
pub struct BodyPlan {
    pub recipe: Recipe,
    pub settings: Vec<(&'static str, ParamFormula)>,
    /// The field that each of the recipe's channels follows.
    pub channels: Vec<Option<FieldId>>,
    /// In a flat world.
    pub style: Option<SpriteStyle>,
}

impl BodyPlan {
    pub fn design(&self, scope: &Scope) -> Design {
        let value = |formula: &Expr| Some(scope.eval(formula));
        let (text, seed) = (|symbol| scope.world.text(symbol), scope.dice(0).bits() as u32);
        ParamEvaluator { value: &value, text: &text, seed }.design(self.recipe.name, &self.settings)
    }
}

/// One entry of a kind's `pose`.
pub struct LayerPlan {
    pub layer: u8,
    /// With none, it counts in full.
    pub by: Option<Expr>,
    pub mask: Mask,
    /// The clip that it has when no step plays one.
    pub otherwise: Option<u16>,
}
