//! Converts between the stored types and the engine's. A field or a variant that the engine gains, loses or renames is a
//! compile error here, and the mend is a decision about the format. To keep a stored name, use `#[serde(rename)]`.

use std::collections::{BTreeMap, BTreeSet};

/// `Self` is how the format holds a `Live`.
pub(super) trait Stored<Live> {
    fn from_live(live: &Live) -> Self;
    fn into_live(self) -> Live;
}

/// Declares a stored struct with the fields of the engine's, and converts field by field.
macro_rules! stored_struct {
    ($(#[$attribute:meta])* $visibility:vis struct $name:ident for $live:path {
        $($(#[$field_attribute:meta])* $field:ident: $type:ty,)*
    }) => {
        #[derive(serde::Serialize, serde::Deserialize)]
        $(#[$attribute])*
        $visibility struct $name {
            $($(#[$field_attribute])* $field: $type,)*
        }

        impl Stored<$live> for $name {
            fn from_live(live: &$live) -> $name {
                $name { $($field: Stored::from_live(&live.$field),)* }
            }

            fn into_live(self) -> $live {
                $live { $($field: self.$field.into_live(),)* }
            }
        }
    };
}

/// Declares a stored enum with the variants of the engine's. Each variant has its stored name, and names its values.
macro_rules! stored_enum {
    ($(#[$attribute:meta])* $visibility:vis enum $name:ident for $live:path {
        $($(#[$variant_attribute:meta])* $variant:ident
            $(($value:ident: $value_type:ty))? $({ $($field:ident: $type:ty),* })? = $text:literal,)*
    }) => {
        #[derive(serde::Serialize, serde::Deserialize)]
        $(#[$attribute])*
        $visibility enum $name {
            $($(#[$variant_attribute])* #[serde(rename = $text)] $variant $(($value_type))? $({ $($field: $type),* })?,)*
        }

        impl Stored<$live> for $name {
            fn from_live(live: &$live) -> $name {
                use $live as Live;
                match live {
                    $(Live::$variant $(($value))? $({ $($field),* })? => $name::$variant
                        $((Stored::from_live($value)))? $({ $($field: Stored::from_live($field)),* })?,)*
                }
            }

            fn into_live(self) -> $live {
                use $live as Live;
                match self {
                    $($name::$variant $(($value))? $({ $($field),* })? => Live::$variant
                        $(($value.into_live()))? $({ $($field: $field.into_live()),* })?,)*
                }
            }
        }
    };
}

/// A wrapper such as an id is stored as the value inside it.
macro_rules! stored_unwrapped {
    ($($live:path as $stored:ty),*) => {$(
        impl Stored<$live> for $stored {
            fn from_live(live: &$live) -> $stored {
                Stored::from_live(&live.0)
            }

            fn into_live(self) -> $live {
                $live(self.into_live())
            }
        }
    )*};
}

macro_rules! stored_as_it_is {
    ($($type:ty),*) => {$(
        impl Stored<$type> for $type {
            fn from_live(live: &$type) -> $type {
                Clone::clone(live)
            }

            fn into_live(self) -> $type {
                self
            }
        }
    )*};
}

stored_as_it_is!(bool, u16, u32, u64, usize, i64, f64, String, [String; 2]);
stored_as_it_is!(
    BTreeSet<String>,
    BTreeSet<(String, String)>,
    BTreeSet<[String; 3]>
);

impl<Live, Item: Stored<Live>> Stored<Option<Live>> for Option<Item> {
    fn from_live(live: &Option<Live>) -> Self {
        live.as_ref().map(Item::from_live)
    }

    fn into_live(self) -> Option<Live> {
        self.map(Item::into_live)
    }
}

impl<Live, Item: Stored<Live>> Stored<Vec<Live>> for Vec<Item> {
    fn from_live(live: &Vec<Live>) -> Self {
        live.iter().map(Item::from_live).collect()
    }

    fn into_live(self) -> Vec<Live> {
        self.into_iter().map(Item::into_live).collect()
    }
}

/// Inserts one by one, since collecting a map would link a sort for each type of value into the page.
impl<Live, Item: Stored<Live>> Stored<BTreeMap<String, Live>> for BTreeMap<String, Item> {
    fn from_live(live: &BTreeMap<String, Live>) -> Self {
        let mut stored = BTreeMap::new();
        stored.extend((live.iter()).map(|(key, value)| (key.clone(), Item::from_live(value))));
        stored
    }

    fn into_live(self) -> BTreeMap<String, Live> {
        let mut live = BTreeMap::new();
        live.extend((self.into_iter()).map(|(key, value)| (key, value.into_live())));
        live
    }
}
