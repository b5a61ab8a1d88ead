//! Reads `[translations]`, and writes the gettext template that translators start from.

use crate::reader::Reader;
use crate::syntax::braces::{self, TextPiece};
use crate::syntax::diagnostics::Place;
use crate::syntax::source::assets::{self, TRANSLATION};
use crate::syntax::tree::Node;
use ferrocat_po::{Header, MsgStr, PoFile, PoItem, SerializeOptions, parse_po, stringify_po};
use liveling_formula::{Expr, Type, suggestion};
use liveling_sim::social::speech::Line;
use liveling_sim::story::Phrase;
use liveling_sim::world::Rules;
use liveling_view::{Stretch, Translation};
use std::collections::{BTreeMap, BTreeSet};

/// The context of what may fill a blank. That of a line is its id.
const WORD: &str = "word";

pub(crate) fn read(reader: &mut Reader, node: Option<&Node>) {
    if let Some(node) = node.filter(|node| !node.is_table() && !node.is_off()) {
        reader.fail(node.place, "expected a file for each language, as in `de = \"de.po\"`");
    }
    for entry in node.into_iter().flat_map(Node::entries).filter(|it| !it.node.is_off()) {
        let Some((text, start)) = assets::read_text(reader, &entry.node, TRANSLATION) else {
            continue;
        };
        match parse_po(&text) {
            Ok(catalog) => {
                let translation = translation(reader, &entry.key, &catalog, (&text, start));
                reader.presentation.translations.push(translation);
            }
            Err(why) => {
                let at = why.position().map_or(0, |it| it.offset());
                reader.fail(
                    Place { start: at, end: at, ..start },
                    format!("this is not a gettext PO file: {}", why.message()),
                );
            }
        }
    }
}

fn translation(
    reader: &mut Reader,
    language: &str,
    catalog: &PoFile,
    (text, start): (&str, Place),
) -> Translation {
    if catalog.headers.is_empty() && catalog.items.is_empty() {
        reader.fail(start, "this is not a gettext PO file: it has no `msgid`");
    }
    let mut translation = Translation { language: language.into(), ..Translation::default() };
    let lines: BTreeMap<_, _> =
        reader.rules.speech.lines.iter().map(|line| (&*line.id, line)).collect();
    let mut outdated = Vec::new();
    let is_current = |item: &&PoItem| !item.obsolete && !item.flags.iter().any(|it| it == "fuzzy");
    for message in catalog.items.iter().filter(is_current) {
        let id = message.msgctxt.as_deref().unwrap_or_default();
        let Some(words) = message.msgstr.first().filter(|it| !it.is_empty()) else {
            continue;
        };
        match lines
            .get(id)
            .filter(|line| line.text == message.msgid)
            .map(|line| stretches(line, words))
        {
            _ if id == WORD => _ = translation.words.insert(message.msgid.clone(), words.into()),
            Some(Ok(stretches)) => _ = translation.lines.insert(id.into(), stretches),
            Some(Err(why)) => {
                let at = text.find(&format!("\"{id}\"")).unwrap_or(0);
                reader.log.add(Place { start: at, end: at + id.len() + 2, ..start }, why);
            }
            None => {
                outdated.push(format!("`{id}` is not used, since that line has changed or gone"))
            }
        }
    }
    let file = reader.log.files[start.file].0.clone();
    reader.note_losses(&file, &outdated);
    translation
}

/// A translation may move, repeat or leave out the blanks of its line.
fn stretches(line: &Line, words: &str) -> Result<Vec<Stretch>, String> {
    let stretch = |piece| match piece {
        TextPiece::Words(span) => Ok(Stretch::Words(words[span].into())),
        TextPiece::Unclosed(_) => Err("a `{` in this translation has no `}`".into()),
        TextPiece::ParamFormula(span) => {
            let blank = words[span].trim();
            line.blanks.iter().position(|it| it == blank).map(Stretch::Blank).ok_or_else(|| {
                format!(
                    "this line has no blank `{blank}`{}",
                    suggestion(blank, line.blanks.iter().map(String::as_str))
                )
            })
        }
    };
    braces::pieces(words).into_iter().map(stretch).collect()
}

/// A world's lines, and the words that may fill their blanks, as a POT file.
pub fn template(rules: &Rules) -> Vec<u8> {
    let headers = [
        ("Project-Id-Version", &*rules.name),
        ("MIME-Version", "1.0"),
        ("Content-Type", "text/plain; charset=UTF-8"),
        ("Content-Transfer-Encoding", "8bit"),
    ];
    let headers =
        headers.map(|(key, value)| Header { key: key.into(), value: value.into() }).into();
    let (mut catalog, mut words) = (PoFile { headers, ..PoFile::default() }, BTreeSet::new());
    let mut add = |context: &str, text: &str, note: Option<String>| {
        catalog.items.push(PoItem {
            msgctxt: Some(context.into()),
            msgid: text.into(),
            msgstr: MsgStr::Singular(String::new()),
            extracted_comments: note.into_iter().collect(),
            ..PoItem::default()
        });
    };
    for line in &rules.speech.lines {
        let conditions: Vec<_> =
            line.conditions.iter().filter_map(|it| it.text.as_deref()).collect();
        add(
            &line.id,
            &line.text,
            (!conditions.is_empty()).then(|| format!("When {}", conditions.join(" and "))),
        );
        let phrases = rules.templates[line.template.0 as usize].variants.iter().flatten();
        phrases.for_each(|phrase| gather_words(rules, phrase, &mut words));
    }
    words.iter().for_each(|word| add(WORD, word, None));
    stringify_po(&catalog, &SerializeOptions::default()).into_bytes()
}

/// Choices, the texts in a formula, and what things are called.
fn gather_words(rules: &Rules, phrase: &Phrase, words: &mut BTreeSet<String>) {
    match phrase {
        Phrase::Value(_, Type::Choice(choices)) => words.extend(choices.iter().cloned()),
        Phrase::Value(formula, Type::Text) => gather_texts(rules, formula, words),
        Phrase::Value(_, Type::Being(kinds)) => {
            let things = rules.kinds_where(|kind| kind.thing) & *kinds;
            for kind in things.iter().map(|kind| &rules.kinds[kind.index()]) {
                let own = kind
                    .members
                    .iter()
                    .filter_map(|&it| rules.individuals[it as usize].name.clone());
                let usual = if kind.placed {
                    kind.key.clone()
                } else {
                    format!("the {}", kind.key.replace('_', " "))
                };
                words.extend(own.chain([kind.label.clone().unwrap_or(usual)]));
            }
        }
        _ => {}
    }
}

fn gather_texts(rules: &Rules, formula: &Expr, words: &mut BTreeSet<String>) {
    match formula {
        Expr::If(parts) => parts[1..].iter().for_each(|it| gather_texts(rules, it, words)),
        _ => words.extend(
            formula
                .known()
                .map(|it| rules.texts[it.symbol().index()].clone())
                .filter(|it| !it.is_empty()),
        ),
    }
}
