//! Holds the viewer's `protocol.ts` to the Rust types that cross to it.

use crate::{Frame, Listing, Programme, Request};
use std::collections::BTreeMap;
use std::{env, fs};
use ts_rs::{Config, TS, TypeVisitor};

const PATH: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../viewer/src/protocol.ts");

#[derive(Default)]
struct Declarations(BTreeMap<String, String>);

impl TypeVisitor for Declarations {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        let config = Config::new().with_large_int("number");
        if T::output_path().is_some() && !self.0.contains_key(&T::ident(&config)) {
            let text = format!("\n{}export {}\n", T::docs().unwrap_or_default(), T::decl(&config));
            self.0.insert(T::ident(&config), text);
            T::visit_dependencies(self);
        }
    }
}

/// Puts each of ts-rs's comments on one line, and indents the fields.
fn tidy(text: &str) -> String {
    let text = text.replace("/**\n * ", "/** ").replace("\n */", " */");
    let text = text.replace("\n *\n", "\n").replace("\n * ", " ");
    let mut inside = false;
    let lines = text.lines().map(|line| {
        let indent = if inside && !line.is_empty() { "  " } else { "" };
        inside = (inside || line.starts_with("export")) && !line.ends_with(';');
        format!("{indent}{}\n", line.trim())
    });
    lines.collect()
}

#[test]
fn the_viewers_types_are_current() {
    let mut declarations = Declarations::default();
    declarations.visit::<Frame>();
    declarations.visit::<Listing>();
    declarations.visit::<Programme>();
    declarations.visit::<Request>();
    declarations.visit::<liveling_recipes::Staging>();
    let types = tidy(&declarations.0.into_values().collect::<String>());
    let text =
        format!("// Written by `cargo xtask types` from the crate `liveling-view`.\n{types}");
    if env::var_os("LIVELING_WRITE_TYPES").is_some() {
        fs::write(PATH, &text).unwrap();
    }
    let saved = fs::read_to_string(PATH).unwrap().replace("\r\n", "\n");
    assert!(saved == text, "viewer/src/protocol.ts is out of date: run `cargo xtask types`");
}
