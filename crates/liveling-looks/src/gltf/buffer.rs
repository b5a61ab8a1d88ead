//! The numbers of a glTF file, and the container that holds them beside its JSON.

use serde_json::{Value, json};

/// A type of number that an accessor may hold.
pub(super) trait Component: Copy + Into<f64> {
    /// Its number in OpenGL.
    const CODE: u32;
    fn write(self, bytes: &mut Vec<u8>);
}

macro_rules! components {
    ($($number:ty = $code:literal),*) => {$(
        impl Component for $number {
            const CODE: u32 = $code;

            fn write(self, bytes: &mut Vec<u8>) {
                bytes.extend(self.to_le_bytes());
            }
        }
    )*};
}

components!(u8 = 5121, u16 = 5123, u32 = 5125, f32 = 5126);

/// What an accessor is for, which decides what glTF wants said of it.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Usage {
    Plain,
    Times,
    Indices,
    Positions,
    Attribute,
    /// An attribute of whole numbers that stand for 0 to 1.
    Shares,
}

#[derive(Default)]
pub(super) struct Buffer {
    bytes: Vec<u8>,
    views: Vec<Value>,
    accessors: Vec<Value>,
}

fn describe<T: Component, const N: usize>(count: usize) -> Value {
    let shape = match N {
        1 => "SCALAR".into(),
        16 => "MAT4".into(),
        width => format!("VEC{width}"),
    };
    json!({"componentType": T::CODE, "count": count, "type": shape})
}

fn add_bounds<'a, T: Component + 'a, const N: usize>(
    accessor: &mut Value,
    items: impl Iterator<Item = &'a [T; N]> + Clone,
) {
    let parts = |axis: usize| items.clone().map(move |item| item[axis].into());
    accessor["min"] = (0..N).map(|axis| parts(axis).fold(f64::MAX, f64::min)).collect();
    accessor["max"] = (0..N).map(|axis| parts(axis).fold(f64::MIN, f64::max)).collect();
}

impl Buffer {
    fn view<T: Component, const N: usize>(&mut self, items: &[[T; N]], usage: Usage) -> usize {
        const VERTICES: u32 = 34962;
        const INDICES: u32 = 34963;
        let start = self.bytes.len();
        items.as_flattened().iter().for_each(|number| number.write(&mut self.bytes));
        let mut view =
            json!({"buffer": 0, "byteOffset": start, "byteLength": self.bytes.len() - start});
        match usage {
            Usage::Plain | Usage::Times => {}
            Usage::Indices => view["target"] = json!(INDICES),
            _ => view["target"] = json!(VERTICES),
        }
        self.bytes.resize(self.bytes.len().next_multiple_of(4), 0);
        self.views.push(view);
        self.views.len() - 1
    }

    /// Adds items, of which there must be some, and gives their accessor's index.
    pub fn accessor<T: Component, const N: usize>(
        &mut self,
        items: &[[T; N]],
        usage: Usage,
    ) -> usize {
        let mut accessor = describe::<T, N>(items.len());
        accessor["bufferView"] = json!(self.view(items, usage));
        match usage {
            Usage::Times | Usage::Positions => add_bounds(&mut accessor, items.iter()),
            Usage::Shares => accessor["normalized"] = json!(true),
            _ => {}
        }
        self.accessors.push(accessor);
        self.accessors.len() - 1
    }

    /// Adds `count` vectors that are zero, but for some `values` at rising `places`.
    pub fn sparse(&mut self, count: usize, places: &[[u32; 1]], values: &[[f32; 3]]) -> usize {
        let mut accessor = describe::<f32, 3>(count);
        add_bounds(&mut accessor, values.iter().chain((places.len() < count).then_some(&[0.0; 3])));
        accessor["sparse"] = json!({
            "count": places.len(),
            "indices": {"bufferView": self.view(places, Usage::Plain), "componentType": u32::CODE},
            "values": {"bufferView": self.view(values, Usage::Plain)},
        });
        self.accessors.push(accessor);
        self.accessors.len() - 1
    }

    pub fn into_glb(self, mut document: Value) -> Vec<u8> {
        let sizes = (!self.bytes.is_empty()).then(|| json!({"byteLength": self.bytes.len()}));
        document["buffers"] = sizes.into_iter().collect();
        document["bufferViews"] = self.views.into();
        document["accessors"] = self.accessors.into();
        let mut text = super::without_empty_lists(document).to_string().into_bytes();
        text.resize(text.len().next_multiple_of(4), b' ');

        let mut chunks = Vec::new();
        for (kind, content) in [(b"JSON", text), (b"BIN\0", self.bytes)] {
            if !content.is_empty() {
                chunks.extend([&(content.len() as u32).to_le_bytes(), kind, &content[..]].concat());
            }
        }
        let header = [*b"glTF", 2u32.to_le_bytes(), (12 + chunks.len() as u32).to_le_bytes()];
        [header.as_flattened(), &chunks].concat()
    }
}
