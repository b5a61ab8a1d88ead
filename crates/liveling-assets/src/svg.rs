//! Checks an SVG file and finds its size. The viewer has the browser draw it, as an image.

use crate::texture::LARGEST;
use liveling_anim::{Drawing, Sprite};
use liveling_formula::Colour;
use roxmltree::{Document, Node, ParsingOptions};
use std::collections::BTreeMap;

const NAMESPACE: &str = "http://www.w3.org/2000/svg";
/// In bytes. Every viewer is sent the whole file.
const LONGEST: usize = 1 << 20;
/// The pixels in each of CSS's absolute units.
const UNITS: [(&str, f32); 7] = [
    ("px", 1.0),
    ("pt", 96.0 / 72.0),
    ("pc", 16.0),
    ("mm", 96.0 / 25.4),
    ("cm", 96.0 / 2.54),
    ("in", 96.0),
    ("", 1.0),
];

/// As a sprite in which each pixel is one of the world's.
pub fn read(bytes: &[u8]) -> Result<Sprite, String> {
    if bytes.len() > LONGEST {
        return Err(format!("an SVG file may be at most {} MB", LONGEST >> 20));
    }
    let text = crate::decode(bytes).map_err(|why| format!("line {why}"))?;
    let options = ParsingOptions { allow_dtd: true, ..ParsingOptions::default() };
    let document = Document::parse_with_options(&text, options);
    let document = document.map_err(|why| format!("this is not valid XML: {why}"))?;
    let root = document.root_element();
    if !root.has_tag_name("svg") {
        return Err("it has no `<svg>` round the rest".into());
    }
    if root.tag_name().namespace() != Some(NAMESPACE) {
        return Err(format!("no browser shows it until its `<svg>` has `xmlns=\"{NAMESPACE}\"`"));
    }
    let [width, height] =
        size(root).ok_or("give its `<svg>` a `viewBox`, or a `width` and a `height`")?;
    if width.max(height) > LARGEST as f32 {
        return Err(format!("it is over {LARGEST} pixels across"));
    }
    let [columns, rows] = [width, height].map(|side| (side.round() as u32).max(1));
    // It is UTF-8 by now, whatever its declaration says.
    let declared = text.strip_prefix("<?xml ").and_then(|rest| rest.split_once("?>"));
    let svg = declared.map_or(&*text, |(_, rest)| rest);
    let drawing = Some(Drawing { svg: svg.into(), rows, colour: commonest_colour(svg) });
    Ok(Sprite { columns, pixels: Vec::new(), width, flipbook: None, drawing })
}

/// Its width and height in pixels. One that is missing or relative follows from the `viewBox`.
fn size(root: Node) -> Option<[f32; 2]> {
    let positive =
        |text: &str| text.trim().parse().ok().filter(|it: &f32| it.is_normal() && *it > 0.0);
    let length = |name: &str| {
        let text = root.attribute(name)?.trim();
        UNITS.iter().find_map(|(unit, pixels)| Some(positive(text.strip_suffix(unit)?)? * pixels))
    };
    let boxed = root.attribute("viewBox").and_then(|text| {
        let mut numbers = text.split([' ', ',', '\t', '\r', '\n']).filter(|it| !it.is_empty());
        Some([positive(numbers.nth(2)?)?, positive(numbers.next()?)?])
    });
    match (length("width"), length("height")) {
        (Some(width), Some(height)) => Some([width, height]),
        (Some(width), None) => boxed.map(|[across, down]| [width, width * down / across]),
        (None, Some(height)) => boxed.map(|[across, down]| [height * across / down, height]),
        (None, None) => boxed,
    }
}

/// Of the paints that are written in hex. With none, grey.
fn commonest_colour(svg: &str) -> Colour {
    let mut counts = BTreeMap::<[u8; 3], u32>::new();
    let is_paint = |&(at, _): &(usize, _)| {
        let key = svg[..at].trim_end_matches(['"', '\'', '=', ':', ' ']);
        ["fill", "stroke", "stop-color"].iter().any(|paint| key.ends_with(paint))
    };
    for (at, _) in svg.match_indices('#').filter(is_paint) {
        let digits = svg[at + 1..].bytes().take_while(u8::is_ascii_alphanumeric).count();
        if let Some(Colour(parts)) = Colour::parse(&svg[at..=at + digits]) {
            *counts.entry(parts).or_default() += 1;
        }
    }
    Colour(counts.into_iter().max_by_key(|it| it.1).map_or([0x99; 3], |it| it.0))
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    fn file(attributes: &str, inside: &str) -> String {
        format!("<svg xmlns='{NAMESPACE}' {attributes}>{inside}</svg>")
    }

    #[test]
    fn its_size_is_read_as_a_browser_reads_it() {
        for (attributes, size) in [
            ("width='40' height='20px'", [40, 20]),
            ("viewBox='-5, -5, 30,10'", [30, 10]),
            ("width='100%' height='100%' viewBox='0 0 30 10'", [30, 10]),
            ("width='25.4mm' viewBox='0 0 30 10'", [96, 32]),
            ("height='1in' viewBox='0 0 30 10'", [288, 96]),
        ] {
            let sprite = read(file(attributes, "<rect width='1' height='1'/>").as_bytes()).unwrap();
            assert_eq!([sprite.columns, sprite.rows()], size, "{attributes}");
        }
    }

    #[test]
    fn a_file_as_an_editor_saves_it_reads_like_a_clean_one() {
        let clean =
            file("viewBox='0 0 8 8'", "<g fill='#f80'><path stroke='#000' fill='#ff8800'/></g>");
        let saved = format!("\u{feff}<?xml version='1.0' encoding='UTF-16'?>{clean}");
        let wide: Vec<_> = saved.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let sprite = read(clean.as_bytes()).unwrap();
        assert_eq!(sprite.colour(), Colour([0xff, 0x88, 0]));
        assert_eq!([read(saved.as_bytes()), read(&wide)], [Ok(sprite.clone()), Ok(sprite)]);
        let headed = format!("<!-- Made by -->\r\n<!DOCTYPE svg PUBLIC 'a' 'b'>\r\n{clean}\r\n");
        assert!(read(headed.as_bytes()).is_ok());
        let drawn = format!(
            "<!DOCTYPE svg [<!ENTITY ns_svg '{NAMESPACE}'>]>
            <svg xmlns='&ns_svg;' viewBox='0 0 8 8' xml:space='preserve'>
            <s:view xmlns:s='s' pagecolor='#fff' s:deskcolor='#fff'/><title>A &amp; &#xe9;</title>
            <path style='fill: #f80; mask: url(#fff)'/></svg>"
        );
        assert_eq!(read(drawn.as_bytes()).unwrap().colour(), Colour([0xff, 0x88, 0]));
    }

    #[test]
    fn one_that_no_browser_would_show_is_refused_with_the_cause() {
        let sized = |inside: &str| file("viewBox='0 0 8 8'", inside);
        for (text, cause) in [
            (sized("\n<g>"), "expected 'g' tag, not 'svg' at 2:"),
            (sized("\n\n<g a=1/>"), "not valid XML: expected a quote not '1' at 3:"),
            (sized("<g>").replace("</svg>", ""), "never closed"),
            (sized("<title>A&nbsp;B</title>"), "unknown entity reference 'nbsp'"),
            (sized("\n<g id='A & B'/>"), "malformed entity reference at 2:"),
            (
                sized("<g xmlns:xlink='x'/><use xlink:href='#a'/>"),
                "unknown namespace prefix 'xlink'",
            ),
            (sized("<g x='1' x='2'/>"), "attribute 'x'"),
            (sized(&" ".repeat(LONGEST)), "at most 1 MB"),
            ("<svg viewBox='0 0 8 8'/>".into(), "xmlns="),
            ("<html/>".into(), "no `<svg>`"),
            (file("width='NaN' height='0'", ""), "`viewBox`"),
            (file("viewBox='0 0 5000 8'", ""), "over 4096"),
        ] {
            let message = read(text.as_bytes()).unwrap_err();
            assert!(message.contains(cause), "{message}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: proptest::test_runner::RngSeed::Fixed(1),
            ..ProptestConfig::default()
        })]

        #[test]
        fn no_damage_makes_it_panic(at in 0usize..120, cut in 0usize..9, put in "[<>/#'=&é a-f0-9.-]{0,6}") {
            let mut text = file("width='3cm' viewBox='0 0 8 8'", "<g fill='#f80'><path d='M0 0'/></g>");
            let at = at.min(text.len());
            text.replace_range(at..(at + cut).min(text.len()), &put);
            if let Ok(sprite) = read(text.as_bytes()) {
                prop_assert!(sprite.columns > 0 && sprite.rows() > 0 && sprite.width.is_finite());
            }
        }
    }
}
