//! Lets go of the room that a rush has left in a list, as when everyone begins at once.

/// A list may always keep room for so many.
const SPARE: usize = 4096;

pub(crate) fn release_slack<T>(list: &mut Vec<T>) {
    if list.capacity() > 16 * list.len() + SPARE {
        list.shrink_to(2 * list.len());
    }
}
