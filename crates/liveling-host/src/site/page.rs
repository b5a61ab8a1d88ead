//! What a browser reads of a site before any script: the page's head, and the app's manifest.

use super::icon;
use html_escape::encode_double_quoted_attribute as escaped;
use liveling_engine::Rules;
use liveling_view::Palette;
use serde_json::json;

/// The viewer's page has this where a site's head goes.
const TITLE: &str = "<title>liveling</title>";
/// Nothing is asked of another host.
const POLICY: &str = "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; \
    img-src 'self' blob:; base-uri 'none'; form-action 'none'";

/// The viewer's page, made this world's.
pub fn dress(html: &str, rules: &Rules, palette: &Palette, settings: &str) -> String {
    let meta = |name, content| format!(r#"<meta name="{name}" content="{}" />"#, escaped(content));
    let head = [
        format!(r#"<meta http-equiv="Content-Security-Policy" content="{POLICY}" />"#),
        format!("<title>{}</title>", escaped(rules.title())),
        meta("description", rules.about()),
        meta("theme-color", &palette.paper),
        meta("liveling-site", settings),
        r#"<link rel="manifest" href="./manifest.webmanifest" />"#.into(),
        format!(r#"<link rel="apple-touch-icon" href="./{}" />"#, icon::name(icon::SIDES[0])),
    ];
    html.replacen(TITLE, &head.join("\n    "), 1)
}

pub fn manifest(rules: &Rules, palette: &Palette) -> Vec<u8> {
    let icons = icon::SIDES.map(|side| {
        let sizes = format!("{side}x{side}");
        json!({"purpose": "any maskable", "sizes": sizes, "src": icon::name(side), "type": "image/png"})
    });
    let manifest = json!({
        "background_color": palette.paper,
        "description": rules.about(),
        "display": "standalone",
        "icons": icons,
        "name": rules.title(),
        "scope": "./",
        "start_url": "./",
        "theme_color": palette.paper,
    });
    format!("{manifest:#}\n").into()
}
