//! Reads the MessagePack that `rmp_serde` writes.
//!
//! Its own reader compiles every form of every value, each with its message, for each type that it
//! reads. For a snapshot that was a tenth of the engine for pages, and no message is ever shown.

use rmp::Marker;
use serde::de::{
    self, DeserializeOwned, DeserializeSeed, Deserializer, EnumAccess, Expected, MapAccess,
    SeqAccess, Unexpected, VariantAccess, Visitor,
};
use std::fmt;

/// More nesting than any snapshot has, and little enough for any stack.
const DEEPEST: u32 = 32;

/// Reads structs that were written as lists of their fields.
pub(super) fn plain<T: DeserializeOwned>(bytes: &[u8]) -> Option<T> {
    T::deserialize(&mut Reader::<false> { bytes, depth: 0 }).ok()
}

/// Reads structs that were written with the names of their fields.
pub(super) fn named<T: DeserializeOwned>(bytes: &[u8]) -> Option<T> {
    T::deserialize(&mut Reader::<true> { bytes, depth: 0 }).ok()
}

#[derive(Debug)]
struct Damaged;

impl fmt::Display for Damaged {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("damaged")
    }
}

impl std::error::Error for Damaged {}

impl de::Error for Damaged {
    fn custom<Why: fmt::Display>(_: Why) -> Self {
        Self
    }

    fn invalid_type(_: Unexpected, _: &dyn Expected) -> Self {
        Self
    }
}

/// A value, or the start of one that holds so many more.
enum Token<'a> {
    Nil,
    Truth(bool),
    Unsigned(u64),
    Signed(i64),
    Single(f32),
    Double(f64),
    Text(&'a str),
    Bytes(&'a [u8]),
    List(usize),
    Map(usize),
}

fn token<'a>(bytes: &mut &'a [u8]) -> Option<Token<'a>> {
    let marker = Marker::from_u8(*bytes.split_off_first()?);
    let width = match marker {
        Marker::U8 | Marker::I8 | Marker::Str8 | Marker::Bin8 => 1,
        Marker::U16 | Marker::I16 | Marker::Str16 | Marker::Bin16 => 2,
        Marker::Array16 | Marker::Map16 => 2,
        Marker::U32 | Marker::I32 | Marker::Str32 | Marker::Bin32 => 4,
        Marker::Array32 | Marker::Map32 | Marker::F32 => 4,
        Marker::U64 | Marker::I64 | Marker::F64 => 8,
        _ => 0,
    };
    let bits = bytes.split_off(..width)?.iter().fold(0, |bits, &byte| bits << 8 | u64::from(byte));
    let (count, spare) = (bits as usize, 64 - 8 * width);
    let mut text = |length| str::from_utf8(bytes.split_off(..length)?).ok().map(Token::Text);
    Some(match marker {
        Marker::Null => Token::Nil,
        Marker::True | Marker::False => Token::Truth(marker == Marker::True),
        Marker::FixPos(number) => Token::Unsigned(number.into()),
        Marker::FixNeg(number) => Token::Signed(number.into()),
        Marker::U8 | Marker::U16 | Marker::U32 | Marker::U64 => Token::Unsigned(bits),
        Marker::I8 | Marker::I16 | Marker::I32 | Marker::I64 => {
            Token::Signed((bits << spare).cast_signed() >> spare)
        }
        Marker::F32 => Token::Single(f32::from_bits(bits as u32)),
        Marker::F64 => Token::Double(f64::from_bits(bits)),
        Marker::FixStr(length) => text(length.into())?,
        Marker::Str8 | Marker::Str16 | Marker::Str32 => text(count)?,
        Marker::Bin8 | Marker::Bin16 | Marker::Bin32 => Token::Bytes(bytes.split_off(..count)?),
        Marker::FixArray(count) => Token::List(count.into()),
        Marker::Array16 | Marker::Array32 => Token::List(count),
        Marker::FixMap(count) => Token::Map(count.into()),
        Marker::Map16 | Marker::Map32 => Token::Map(count),
        _ => return None,
    })
}

struct Reader<'a, const NAMED: bool> {
    bytes: &'a [u8],
    depth: u32,
}

impl<'a, const NAMED: bool> Reader<'a, NAMED> {
    fn token(&mut self) -> Result<Token<'a>, Damaged> {
        token(&mut self.bytes).ok_or(Damaged)
    }

    /// Has `read` take the items of a list or a map. It must take them all.
    fn within<T>(
        &mut self,
        left: usize,
        read: impl FnOnce(&mut Items<'_, 'a, NAMED>) -> Result<T, Damaged>,
    ) -> Result<T, Damaged> {
        if self.depth == DEEPEST || left > self.bytes.len() {
            return Err(Damaged);
        }
        self.depth += 1;
        let mut items = Items { reader: self, left };
        let value = read(&mut items).ok().filter(|_| items.left == 0);
        self.depth -= 1;
        value.ok_or(Damaged)
    }
}

impl<'a, const NAMED: bool> Deserializer<'a> for &mut Reader<'a, NAMED> {
    type Error = Damaged;

    fn deserialize_any<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Damaged> {
        match self.token()? {
            Token::Nil => visitor.visit_unit(),
            Token::Truth(truth) => visitor.visit_bool(truth),
            Token::Unsigned(number) => visitor.visit_u64(number),
            Token::Signed(number) => visitor.visit_i64(number),
            Token::Single(number) => visitor.visit_f32(number),
            Token::Double(number) => visitor.visit_f64(number),
            Token::Text(text) => visitor.visit_borrowed_str(text),
            Token::Bytes(bytes) => visitor.visit_borrowed_bytes(bytes),
            Token::List(count) => self.within(count, |items| visitor.visit_seq(items)),
            Token::Map(count) => self.within(count, |items| visitor.visit_map(items)),
        }
    }

    fn deserialize_seq<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Damaged> {
        let Token::List(count) = self.token()? else { return Err(Damaged) };
        self.within(count, |items| visitor.visit_seq(items))
    }

    fn deserialize_map<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Damaged> {
        let Token::Map(count) = self.token()? else { return Err(Damaged) };
        self.within(count, |items| visitor.visit_map(items))
    }

    fn deserialize_tuple<V: Visitor<'a>>(self, _: usize, visitor: V) -> Result<V::Value, Damaged> {
        self.deserialize_seq(visitor)
    }

    fn deserialize_struct<V: Visitor<'a>>(
        self,
        _: &str,
        _: &[&str],
        visitor: V,
    ) -> Result<V::Value, Damaged> {
        if NAMED { self.deserialize_map(visitor) } else { self.deserialize_seq(visitor) }
    }

    fn deserialize_newtype_struct<V: Visitor<'a>>(
        self,
        _: &str,
        visitor: V,
    ) -> Result<V::Value, Damaged> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_option<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Damaged> {
        let Some(rest) = self.bytes.strip_prefix(&[Marker::Null.to_u8()]) else {
            return visitor.visit_some(self);
        };
        self.bytes = rest;
        visitor.visit_none()
    }

    /// A variant is its name, or else a map from its name to its content.
    fn deserialize_enum<V: Visitor<'a>>(
        self,
        _: &str,
        _: &[&str],
        visitor: V,
    ) -> Result<V::Value, Damaged> {
        let rest = self.bytes.strip_prefix(&[Marker::FixMap(1).to_u8()]);
        self.bytes = rest.unwrap_or(self.bytes);
        self.within(usize::from(rest.is_some()), |content| visitor.visit_enum(content))
    }

    fn is_human_readable(&self) -> bool {
        false
    }

    serde::forward_to_deserialize_any! {
        <V: Visitor<'a>>
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf unit unit_struct
        tuple_struct identifier ignored_any
    }
}

/// What is left of a list, of a map or of a variant's content.
struct Items<'r, 'a, const NAMED: bool> {
    reader: &'r mut Reader<'a, NAMED>,
    left: usize,
}

impl<'a, const NAMED: bool> Items<'_, 'a, NAMED> {
    fn next(&mut self) -> Option<&mut Reader<'a, NAMED>> {
        self.left = self.left.checked_sub(1)?;
        Some(self.reader)
    }
}

impl<'a, const NAMED: bool> SeqAccess<'a> for Items<'_, 'a, NAMED> {
    type Error = Damaged;

    fn next_element_seed<S: DeserializeSeed<'a>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Damaged> {
        self.next().map(|reader| seed.deserialize(reader)).transpose()
    }

    fn size_hint(&self) -> Option<usize> {
        Some(self.left)
    }
}

impl<'a, const NAMED: bool> MapAccess<'a> for Items<'_, 'a, NAMED> {
    type Error = Damaged;

    fn next_key_seed<S: DeserializeSeed<'a>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Damaged> {
        self.next_element_seed(seed)
    }

    fn next_value_seed<S: DeserializeSeed<'a>>(&mut self, seed: S) -> Result<S::Value, Damaged> {
        seed.deserialize(&mut *self.reader)
    }
}

impl<'a, const NAMED: bool> EnumAccess<'a> for &mut Items<'_, 'a, NAMED> {
    type Error = Damaged;
    type Variant = Self;

    fn variant_seed<S: DeserializeSeed<'a>>(self, seed: S) -> Result<(S::Value, Self), Damaged> {
        Ok((seed.deserialize(&mut *self.reader)?, self))
    }
}

impl<'a, const NAMED: bool> VariantAccess<'a> for &mut Items<'_, 'a, NAMED> {
    type Error = Damaged;

    fn unit_variant(self) -> Result<(), Damaged> {
        Ok(())
    }

    fn newtype_variant_seed<S: DeserializeSeed<'a>>(self, seed: S) -> Result<S::Value, Damaged> {
        seed.deserialize(self.next().ok_or(Damaged)?)
    }

    fn tuple_variant<V: Visitor<'a>>(self, _: usize, visitor: V) -> Result<V::Value, Damaged> {
        self.next().ok_or(Damaged)?.deserialize_seq(visitor)
    }

    fn struct_variant<V: Visitor<'a>>(self, _: &[&str], visitor: V) -> Result<V::Value, Damaged> {
        self.next().ok_or(Damaged)?.deserialize_struct("", &[], visitor)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;
    use serde::{Deserialize, Serialize};
    use std::collections::BTreeMap;

    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    enum Tree {
        Bare,
        Whole(i64, u64),
        Leaf { single: f32, double: Option<f64>, truth: bool },
        Fork(BTreeMap<String, Vec<Tree>>),
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: proptest::test_runner::RngSeed::Fixed(1),
            ..ProptestConfig::default()
        })]

        #[test]
        fn what_is_written_is_read_back_and_no_part_of_it_is(
            (signed, unsigned, shift) in (any::<i64>(), any::<u64>(), 0..64),
            (single, double, truth) in any::<(f32, Option<f64>, bool)>(),
            (name, count, cut) in (".{0,300}", 0..40_usize, 0.0..1.0),
        ) {
            let whole = Tree::Whole(signed >> shift, unsigned >> shift);
            let mut trees = vec![whole, Tree::Leaf { single, double, truth }];
            trees.extend((0..count).map(|_| Tree::Bare));
            let tree = Tree::Fork([(name, trees)].into());
            let bytes = rmp_serde::to_vec(&tree).unwrap();
            prop_assert_eq!(plain::<Tree>(&bytes[..(cut * bytes.len() as f64) as usize]), None);
            let with_names = named(&rmp_serde::to_vec_named(&tree).unwrap());
            prop_assert_eq!(&plain(&bytes), &with_names);
            prop_assert_eq!(with_names, Some(tree));
        }
    }

    #[test]
    fn endless_nesting_and_a_count_past_the_bytes_are_refused() {
        assert!(plain::<de::IgnoredAny>(&[0x91, 0x91, 0xc0]).is_some());
        assert!(plain::<de::IgnoredAny>(&[[0x91; 100_000].as_slice(), &[0xc0]].concat()).is_none());
        assert_eq!(plain::<Vec<u8>>(&[0xdd, 0xff, 0xff, 0xff, 0xff, 1]), None);
    }
}
