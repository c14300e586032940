//! Values that stay in their encoded form until they are needed, so that saving the cache only copies them.

use std::marker::PhantomData;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

/// Any number of values, one after the other.
#[derive(Debug, Serialize, Deserialize)]
#[serde(bound = "")]
pub struct Encoded<T> {
    #[serde(with = "serde_bytes")]
    bytes: Vec<u8>,
    values: PhantomData<T>,
}

impl<T> Default for Encoded<T> {
    fn default() -> Encoded<T> {
        Encoded {
            bytes: Vec::new(),
            values: PhantomData,
        }
    }
}

impl<T: Serialize + DeserializeOwned> Encoded<T> {
    pub fn of(value: &T) -> Encoded<T> {
        let mut encoded = Encoded::default();
        encoded.push(value);
        encoded
    }

    pub fn push(&mut self, value: &T) {
        postcard::to_io(value, &mut self.bytes).expect("a vector takes any bytes");
    }

    /// Ends before a value that is damaged.
    pub fn values(&self) -> impl Iterator<Item = T> {
        let mut rest = &self.bytes[..];
        std::iter::from_fn(move || {
            let value;
            (value, rest) = postcard::take_from_bytes(rest).ok()?;
            Some(value)
        })
    }

    pub fn first(&self) -> Option<T> {
        self.values().next()
    }

    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }
}
