use rustc_hash::FxHashMap;

use super::error::quoted;
use crate::graph::{Class, ClassId};

pub const NO_NAME: &str = "A class has no name. Fill it in.";

/// The classes of a file, in order, each name once.
#[derive(Default)]
pub struct ClassList {
    classes: Vec<Class>,
    by_name: FxHashMap<String, ClassId>,
    /// The class is `None` where several names differ only in letter case.
    by_lower_case: FxHashMap<String, Option<ClassId>>,
}

impl ClassList {
    pub fn add(&mut self, name: &str, members: Option<u32>) -> Result<ClassId, String> {
        if name.is_empty() {
            return Err(NO_NAME.to_owned());
        }
        let id = ClassId(self.classes.len() as u32);
        if self.by_name.insert(name.to_owned(), id).is_some() {
            let name = quoted(name);
            return Err(format!(
                "The class {name} is listed twice. Remove or rename one of them."
            ));
        }
        self.by_lower_case
            .entry(name.to_lowercase())
            .and_modify(|only| *only = None)
            .or_insert(Some(id));
        self.classes.push(Class {
            name: name.to_owned(),
            members,
        });
        Ok(id)
    }

    /// Letter case matters only where it tells two classes apart.
    pub fn find(&self, name: &str) -> Option<ClassId> {
        let exact = self.by_name.get(name).copied();
        exact.or_else(|| *self.by_lower_case.get(&name.to_lowercase())?)
    }

    pub fn name(&self, id: ClassId) -> &str {
        &self.classes[id.index()].name
    }

    pub fn count(&self) -> usize {
        self.classes.len()
    }

    /// The class with a given number, in a file that numbers its classes from `first`.
    pub fn numbered(&self, number: u32, first: u32) -> Result<ClassId, String> {
        let count = self.count() as u32;
        match number.checked_sub(first) {
            Some(index) if index < count => Ok(ClassId(index)),
            _ => Err(format!(
                "There is no class {number}: the {count} classes are numbered from {first}. \
                 Correct the number, or add the class."
            )),
        }
    }

    pub fn into_classes(self) -> Vec<Class> {
        self.classes
    }
}
