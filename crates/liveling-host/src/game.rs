//! Compiles a world with what its game brings: functions, steps and a level.

use crate::files::Texts;
use liveling_engine::{Mistakes, Rules, compile_with};
use liveling_sim::extension::Extensions;
use std::sync::Arc;

/// By default it brings nothing.
#[derive(Clone, Debug, Default)]
pub struct Game {
    /// Its functions and steps.
    pub extensions: Extensions,
    /// As binary glTF.
    pub level: Option<Arc<[u8]>>,
    /// Whether nobody will draw the world's own bodies.
    pub is_headless: bool,
}

impl Game {
    /// Reads the files that the texts name, as far as they are needed.
    pub fn compile(&self, mut texts: Texts) -> Result<Arc<Rules>, Mistakes> {
        if let Some(level) = &self.level {
            texts.source = texts.source.with_level(level.clone());
        }
        let compile = |source| compile_with(source, liveling_looks::RECIPES, &self.extensions);
        if self.is_headless {
            let source = texts.source.clone().with_assets_but_art(|name| texts.read(name));
            let rules = compile(&source);
            // Its steps may play a model's clips, and then last as long as those do.
            if rules.is_ok() || !source.lacks_only_art() {
                return rules;
            }
        }
        compile_with(&texts.with_assets(), liveling_looks::RECIPES, &self.extensions)
    }
}
