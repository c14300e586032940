//! Keeps what other crates compute from a program, for every opening of the same files.

use std::any::{Any, TypeId};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use crate::file::FileIdentity;
use crate::{InputFile, Program, Role};

/// Enough for the roles as inferred and as the user has changed them.
const MAX_VALUES: usize = 2;

/// A value's type, and the roles of the parts.
type Key = (TypeId, Vec<Role>);
type Value = Arc<OnceLock<Arc<dyn Any + Send + Sync>>>;

#[derive(Debug)]
pub(crate) struct Derived {
    inputs: Vec<(FileIdentity, Option<Role>)>,
    /// The oldest value comes first.
    values: Mutex<Vec<(Key, Value)>>,
}

impl Derived {
    pub fn of(files: &[InputFile]) -> Arc<Derived> {
        let fresh = Derived {
            inputs: Vec::from_iter(files.iter().map(|it| (it.file().identity(), it.role))),
            values: Mutex::default(),
        };
        match files.first() {
            Some(first) => first.listing.share(fresh),
            None => Arc::new(fresh),
        }
    }

    pub fn has_inputs_of(&self, other: &Derived) -> bool {
        self.inputs == other.inputs
    }

    fn value(&self, key: Key) -> Value {
        let mut values = self.values.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, value)) = values.iter().find(|it| it.0 == key) {
            return value.clone();
        }
        if values.len() == MAX_VALUES {
            values.remove(0);
        }
        let value = Value::default();
        values.push((key, value.clone()));
        value
    }
}

impl Program {
    /// Calls `derive` once for these files and roles, however often and on whichever thread they are opened.
    ///
    /// The value is known by its type, so a type must have one way to be derived. It must not hold an [`InputFile`],
    /// whose cell would then never be freed.
    pub fn derived<T: Any + Send + Sync>(&self, derive: fn(&Program) -> T) -> Arc<T> {
        let roles = self.parts.iter().map(|it| it.role).collect();
        let value = self.derived.value((TypeId::of::<T>(), roles));
        let value = value.get_or_init(|| Arc::new(derive(self))).clone();
        value.downcast().expect("a value is kept under its type")
    }
}
