//! Checks that XML is well formed, as a browser needs it to be. It builds no tree and does not
//! recurse, so no nesting is too deep for it.

use std::collections::BTreeMap;
use xmlparser::{ElementEnd, EntityDefinition, Stream, Token, Tokenizer};

/// A prefix, which may be empty, and a local name.
type Name<'a> = (&'a str, &'a str);

#[derive(Default)]
struct Reader<'a> {
    /// Each element that has begun and not ended, with the prefixes that it declares.
    open: Vec<(Name<'a>, Vec<&'a str>)>,
    /// How many of those declare each prefix.
    declared: BTreeMap<&'a str, usize>,
    entities: BTreeMap<&'a str, &'a str>,
    /// Of the tag that is being read.
    attributes: BTreeMap<Name<'a>, &'a str>,
    root: Option<(&'a str, BTreeMap<&'a str, &'a str>)>,
}

/// The attributes of the outermost element, which must have this `name`.
pub(super) fn root<'a>(text: &'a str, name: &str) -> Result<BTreeMap<&'a str, &'a str>, String> {
    let mut reader = Reader::default();
    for token in Tokenizer::from(text) {
        let token =
            token.map_err(|why| format!("line {}: this is not valid XML", why.pos().row))?;
        let line = || 1 + text[..token.span().start()].matches('\n').count();
        reader.take(token).map_err(|why| format!("line {}: {why}", line()))?;
    }
    if let Some(((_, open), _)) = reader.open.last() {
        return Err(format!("it ends before its `<{open}>` is closed"));
    }
    let root = reader.root.filter(|root| root.0 == name);
    root.map(|root| root.1).ok_or_else(|| format!("it has no `<{name}>` round the rest"))
}

impl<'a> Reader<'a> {
    fn take(&mut self, token: Token<'a>) -> Result<(), String> {
        match token {
            Token::EntityDeclaration {
                name,
                definition: EntityDefinition::EntityValue(it),
                ..
            } => {
                self.entities.insert(name.as_str(), it.as_str());
            }
            Token::ElementStart { prefix, local, .. } => {
                self.open.push(((prefix.as_str(), local.as_str()), Vec::new()));
            }
            Token::Attribute { prefix, local, value, .. } => {
                self.check_references(value.as_str())?;
                let name = (prefix.as_str(), local.as_str());
                if self.attributes.insert(name, value.as_str()).is_some() {
                    return Err(format!("`{local}` is given twice"));
                }
            }
            Token::Text { text } => self.check_references(text.as_str())?,
            Token::ElementEnd { end: ElementEnd::Open, .. } => self.end_tag()?,
            Token::ElementEnd { end: ElementEnd::Empty, .. } => {
                self.end_tag()?;
                self.close();
            }
            Token::ElementEnd { end: ElementEnd::Close(prefix, local), span } => {
                let closes = self.close() == Some((prefix.as_str(), local.as_str()));
                closes
                    .then_some(())
                    .ok_or(format!("`{span}` does not close the last tag opened"))?;
            }
            _ => {}
        }
        Ok(())
    }

    /// All the attributes of the innermost element have been read.
    fn end_tag(&mut self) -> Result<(), String> {
        let attributes = std::mem::take(&mut self.attributes);
        let Some((name, prefixes)) = self.open.last_mut() else { return Ok(()) };
        prefixes.extend(attributes.keys().filter(|it| it.0 == "xmlns").map(|it| it.1));
        prefixes.iter().for_each(|prefix| *self.declared.entry(prefix).or_default() += 1);
        for (prefix, _) in attributes.keys().chain([&*name]) {
            let is_declared = self.declared.get(prefix).is_some_and(|&count| count > 0);
            if !is_declared && !["", "xml", "xmlns"].contains(prefix) {
                return Err(format!("`{prefix}:` needs an `xmlns:{prefix}` on a tag round it"));
            }
        }
        self.root.get_or_insert_with(|| {
            let entity =
                |value: &str| self.entities.get(value.strip_prefix('&')?.strip_suffix(';')?);
            let plain = attributes.into_iter().filter(|((prefix, _), _)| prefix.is_empty());
            (name.1, plain.map(|((_, key), it)| (key, *entity(it).unwrap_or(&it))).collect())
        });
        Ok(())
    }

    fn close(&mut self) -> Option<Name<'a>> {
        let (name, prefixes) = self.open.pop()?;
        prefixes.iter().for_each(|prefix| *self.declared.entry(prefix).or_insert(1) -= 1);
        Some(name)
    }

    fn check_references(&self, text: &str) -> Result<(), String> {
        for (at, _) in text.match_indices('&') {
            match Stream::from(&text[at..]).consume_reference() {
                Ok(xmlparser::Reference::Entity(name)) if !self.entities.contains_key(name) => {
                    return Err(format!("XML has no `&{name};`, so write the character itself"));
                }
                Ok(_) => {}
                Err(_) => return Err("write `&` as `&amp;`".into()),
            }
        }
        Ok(())
    }
}
