//! Which visitor each page is. A page picks a secret key, and is the same visitor while it has it.

use super::limits;
use std::{collections::BTreeMap, time::Duration};

struct Guest {
    name: String,
    /// The number of its connection, or when that ended.
    link: Result<u64, Duration>,
}

#[derive(Default)]
pub struct Guests(BTreeMap<String, Guest>);

impl Guests {
    /// Gives the visitor of this key a new connection. A newcomer is called `name`. The result is
    /// their name, and the connection that they had if it has not yet been seen to end.
    pub fn greet(&mut self, key: String, connection: u64, name: String) -> (String, Option<u64>) {
        let guest = self.0.entry(key).or_insert(Guest { name, link: Err(Duration::ZERO) });
        (guest.name.clone(), std::mem::replace(&mut guest.link, Ok(connection)).ok())
    }

    /// Notes that a connection has ended.
    pub fn miss(&mut self, connection: u64, now: Duration) {
        let guests = self.0.values_mut().filter(|guest| guest.link == Ok(connection));
        guests.for_each(|guest| guest.link = Err(now));
    }

    /// Forgets one who has been away too long, or the longest away of too many, and names them.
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

    #[test]
    fn one_who_comes_back_in_time_is_the_same_and_one_who_does_not_is_given_up() {
        let (mut guests, start) = (Guests::default(), Duration::ZERO);
        assert_eq!(guests.greet("a".into(), 1, "Ann".into()), ("Ann".into(), None));
        guests.miss(1, start);
        assert_eq!(guests.give_up(start + limits::ABSENCE / 2), None);
        assert_eq!(guests.greet("a".into(), 2, "Bo".into()), ("Ann".into(), None));
        assert_eq!(guests.greet("a".into(), 3, "Cy".into()), ("Ann".into(), Some(2)));
        guests.miss(2, start);
        assert_eq!(guests.give_up(start + 2 * limits::ABSENCE), None);
        guests.miss(3, start);
        assert_eq!(guests.give_up(start + limits::ABSENCE).as_deref(), Some("Ann"));
    }

    #[test]
    fn coming_and_going_under_new_keys_cannot_fill_the_world() {
        let (mut guests, now) = (Guests::default(), Duration::ZERO);
        for number in 0..500 {
            guests.greet(number.to_string(), number, number.to_string());
            guests.miss(number, now);
        }
        assert_eq!(std::iter::from_fn(|| guests.give_up(now)).count(), 500 - limits::VISITORS);
    }
}
