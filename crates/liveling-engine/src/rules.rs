//! A world's files, checked and compiled.

use liveling_compiler::{Compiled, Mistakes, Source};
use liveling_recipes::Recipe;
use liveling_sim::extension::Extensions;
use liveling_sim::world::{EventHandle, FieldHandle, Refusal, lookup};
use std::fmt;
use std::sync::Arc;

/// What a world's files say, ready to run. Any number of worlds can share them.
pub struct Rules(pub(crate) Compiled);

impl Rules {
    /// The name of the world's folder or file.
    pub fn name(&self) -> &str {
        &self.0.rules.name
    }

    /// The world's `title`.
    pub fn title(&self) -> &str {
        &self.0.presentation.title
    }

    /// The world's `about` line.
    pub fn about(&self) -> &str {
        &self.0.presentation.about
    }

    /// A handle for a field or a built-in property, which [`Being::number`](crate::Being::number) and the like
    /// take in place of its name, and [`World::read`](crate::World::read) needs.
    ///
    /// # Errors
    ///
    /// If nobody in this world could have a value of that name.
    pub fn field(&self, name: &str) -> Result<FieldHandle, Refusal> {
        lookup::field_handle(&self.0.rules, name)
    }

    /// A handle for an event, which [`Event::is`](crate::Event::is) takes.
    ///
    /// # Errors
    ///
    /// If no such event can happen in this world.
    pub fn event(&self, name: &str) -> Result<EventHandle, Refusal> {
        lookup::event_handle(&self.0.rules, name)
    }

    /// Whether a host that runs the world live should keep telling it the real date.
    pub fn is_real_time(&self) -> bool {
        self.0.rules.persistence.real_time
    }
}

impl fmt::Debug for Rules {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_struct("Rules").field("name", &self.name()).finish_non_exhaustive()
    }
}

/// Checks and compiles a world. `recipes` are the body generators that it may use.
pub fn compile(source: &Source, recipes: &[Recipe]) -> Result<Arc<Rules>, Mistakes> {
    compile_with(source, recipes, &Extensions::default())
}

/// The same, for a world that may use a host's functions and steps.
pub fn compile_with(
    source: &Source,
    recipes: &[Recipe],
    extensions: &Extensions,
) -> Result<Arc<Rules>, Mistakes> {
    Ok(Arc::new(Rules(liveling_compiler::compile(source, recipes, extensions)?)))
}

/// Their parts: the rules of the step, those of presentation, and the source.
pub fn compiled(rules: &Rules) -> &Compiled {
    &rules.0
}
