//! Puts worlds' files into an exported game. A library's editor plug-in needs no enabling, as a script's would.

use godot::classes::{EditorExportPlugin, EditorPlugin, GDScript, IEditorPlugin};
use godot::prelude::*;

#[derive(GodotClass)]
#[class(tool, init, internal, base = EditorPlugin)]
struct LivelingEditorPlugin {
    exporter: Option<Gd<EditorExportPlugin>>,
    base: Base<EditorPlugin>,
}

#[godot_api]
impl IEditorPlugin for LivelingEditorPlugin {
    fn enter_tree(&mut self) {
        let script = try_load::<GDScript>("res://addons/liveling/exporter.gd");
        self.exporter = script.ok().and_then(|mut it| it.instantiate(&[]).try_to().ok());
        match self.exporter.clone() {
            Some(exporter) => self.base_mut().add_export_plugin(&exporter),
            None => godot_error!(
                "liveling must be in res://addons/liveling, or an exported game has no worlds"
            ),
        }
    }

    fn exit_tree(&mut self) {
        if let Some(exporter) = self.exporter.take() {
            self.base_mut().remove_export_plugin(&exporter);
        }
    }
}
