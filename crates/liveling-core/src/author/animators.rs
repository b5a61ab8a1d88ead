//! Reads animators: `spring`, `chase` and `keys`.

use super::context::{Context, POSITIVE};
use super::reader::Reader;
use super::tree::Node;
use crate::formula::{Dims, Expr, Type};
use crate::mind::Animator;

impl Reader<'_> {
    /// The table of a `spring` or a `chase`, for a field of this type.
    pub(super) fn follower(
        &mut self,
        key: &str,
        node: &Node,
        context: &Context,
        of: &Type,
    ) -> Animator {
        let keys: &[&str] = if key == "spring" {
            &["toward", "frequency", "damping", "response"]
        } else {
            &["toward", "in"]
        };
        let table = self.table(node, keys);
        let toward = table
            .get("toward")
            .map_or(Expr::constant(0.0), |toward| self.formula(toward, context, of));
        if key != "spring" {
            let seconds = self
                .required(table, "in")
                .map(|node| self.measure(node, context, Dims::TIME, POSITIVE));
            return Animator::Chase { toward, seconds: seconds.unwrap_or(Expr::NONE) };
        }
        let mut setting = |key, dims, range, usual: f64| {
            table
                .get(key)
                .map_or(Expr::constant(usual), |node| self.measure(node, context, dims, range))
        };
        Animator::Spring {
            toward,
            frequency: setting("frequency", Dims::RATE, [0.001, 1000.0], 2.0),
            damping: setting("damping", Dims::PLAIN, [0.0, 100.0], 1.0),
            response: setting("response", Dims::PLAIN, [-100.0, 100.0], 0.0),
        }
    }

    /// A list of `[time, value]`.
    pub(super) fn keys(
        &mut self,
        node: &Node,
        ease: Option<&Node>,
        context: &Context,
        of: &Type,
    ) -> Animator {
        let mut keys: Vec<(f32, Expr)> = Vec::new();
        for item in node.items() {
            let Some([time, value]) = self.pair(item) else { continue };
            let time = self.number(time, Dims::TIME, POSITIVE).unwrap_or(f64::MAX) as f32;
            if keys.last().is_some_and(|last| last.0 > time && last.0.is_finite()) {
                self.fail(item.place, "keys go in order of time");
            }
            keys.push((time, self.formula(value, context, of)));
        }
        if node.items().is_empty() {
            self.fail(node.place, "expected at least one key, as in `[\"0 s\", 0]`");
        }
        let smooth =
            ease.and_then(|ease| self.choice(ease, "easing", &["linear", "smooth"])) == Some(1);
        Animator::Keys { keys, smooth }
    }
}
