//! Which page walks in which body, and how long a body waits for a page that has gone.

use super::identity::Attendee;
use super::limits;
use std::collections::BTreeMap;
use std::time::Duration;

struct Guest {
    name: String,
    /// The number of its connection, or when that ended.
    link: Result<u64, Duration>,
}

#[derive(Default)]
pub struct Guests(BTreeMap<String, Guest>);

impl Guests {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Gives the page of this key a new connection. A new page gets the person's first visitor that
    /// no other is connected to. The result is that visitor, and the connection that the page had
    /// if it has not yet been seen to end.
    pub fn greet(
        &mut self,
        key: String,
        connection: u64,
        person: &Attendee,
    ) -> (String, Option<u64>) {
        // The same key under another link is another person's.
        let key = format!("{} {key}", person.visitor(0));
        if let Some(guest) = self.0.get_mut(&key) {
            return (guest.name.clone(), std::mem::replace(&mut guest.link, Ok(connection)).ok());
        }
        let is_taken = |name: &str| self.0.values().any(|it| it.name == name && it.link.is_ok());
        let pages = (0..).take_while(|&page| is_taken(&person.visitor(page))).count();
        let name = person.visitor(pages);
        self.0.retain(|_, guest| guest.name != name);
        self.0.insert(key, Guest { name: name.clone(), link: Ok(connection) });
        (name, None)
    }

    /// Whether this visitor's body is waiting for a page.
    pub fn holds(&self, name: &str) -> bool {
        self.0.values().any(|guest| guest.name == name)
    }

    /// Notes that a connection has ended.
    pub fn miss(&mut self, connection: u64, now: Duration) {
        let guests = self.0.values_mut().filter(|guest| guest.link == Ok(connection));
        guests.for_each(|guest| guest.link = Err(now));
    }

    /// Lets go of one who has been away too long, or the longest away of too many, and names them.
    pub fn give_up(&mut self, now: Duration) -> Option<String> {
        let away = || self.0.iter().filter_map(|(key, guest)| Some((guest.link.err()?, key)));
        let (since, key) = away().min()?;
        let is_due = now - since >= limits::ABSENCE || away().count() > limits::VISITORS;
        let key = is_due.then(|| key.clone())?;
        self.0.remove(&key).map(|guest| guest.name)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn greet(guests: &mut Guests, key: &str, connection: u64) -> (String, Option<u64>) {
        guests.greet(
            key.into(),
            connection,
            &Attendee::new(super::super::Role::Guest, Some(key), ""),
        )
    }

    #[test]
    fn one_who_comes_back_in_time_never_leaves_and_one_who_does_not_is_given_up() {
        let (mut guests, start) = (Guests::default(), Duration::ZERO);
        let (ann, _) = greet(&mut guests, "a", 1);
        guests.miss(1, start);
        assert_eq!(guests.give_up(start + limits::ABSENCE / 2), None);
        assert_eq!(greet(&mut guests, "a", 2), (ann.clone(), None));
        assert_eq!(greet(&mut guests, "a", 3), (ann.clone(), Some(2)));
        guests.miss(2, start);
        assert_eq!(guests.give_up(start + 2 * limits::ABSENCE), None);
        guests.miss(3, start);
        assert_eq!(guests.give_up(start + limits::ABSENCE), Some(ann.clone()));
        assert_eq!(greet(&mut guests, "a", 4), (ann, None));
    }

    #[test]
    fn coming_and_going_under_new_keys_cannot_fill_the_world() {
        let (mut guests, now) = (Guests::default(), Duration::ZERO);
        for number in 0..500 {
            greet(&mut guests, &number.to_string(), number);
            guests.miss(number, now);
        }
        assert_eq!(std::iter::from_fn(|| guests.give_up(now)).count(), 500 - limits::VISITORS);
    }
}
