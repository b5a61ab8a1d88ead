//! Which visitor a page is. It follows from the page's secret key and its role alone, so it is the
//! same after a restart.

use super::Role;
use liveling_sim::world::ANONYMOUS;
use sha2::{Digest, Sha256};

/// The shortest secret, in bytes.
const SECRET: usize = 32;

/// One person, who may have several pages open.
pub struct Attendee {
    /// Guests have a hash of their secret, so that a save or a snapshot gives nobody a way in.
    name: String,
    /// Whether this page asks for a body, where visitors have one.
    pub walks: bool,
}

impl Attendee {
    /// A key is a secret, or `SECRET.TAB` if one person may open several pages. The tab `watch` asks
    /// for no body. `unique` tells a guest with no key from every other.
    pub fn new(role: Role, key: Option<&str>, unique: &str) -> Self {
        let parts = key.and_then(|key| key.split_once('.')).filter(|it| it.0.len() >= SECRET);
        let (secret, tab) = parts.map_or((key, None), |(secret, tab)| (Some(secret), Some(tab)));
        let name = match (role, secret) {
            // The owner is one person in every browser.
            (Role::Owner, _) if tab.is_some() || secret.is_none() => "owner".into(),
            (_, Some(secret)) => digest(&format!("{role:?} {secret}")),
            (_, None) => digest(&format!("Passer-by {unique}")),
        };
        Self { name, walks: key.is_some() && tab != Some("watch") }
    }

    /// The `visitor` of their inputs. They have a further one for each further page that walks.
    pub fn visitor(&self, page: usize) -> String {
        match page {
            0 => format!("{ANONYMOUS}{}", self.name),
            _ => format!("{ANONYMOUS}{}.{page}", self.name),
        }
    }
}

fn digest(text: &str) -> String {
    format!("{:.32x}", Sha256::digest(text))
}
