//! Which classes the guest has looked into by reflection or through a handle. Reflection is told by the caches that it leaves behind.

use jarlab_program::bytecode::Name;

use crate::Vm;
use crate::classes::{ClassId, block};
use crate::memory::{Field, Ref};

const CACHE: Field<Ref> = Field::new("java/lang/Class", "reflectionData");
const REFERENT: Field<Ref> = Field::new("java/lang/ref/Reference", "referent");
const MEMBER_LISTS: [Field<Ref>; 4] = [
    Field::new("java/lang/Class$ReflectionData", "declaredFields"),
    Field::new("java/lang/Class$ReflectionData", "declaredPublicFields"),
    Field::new("java/lang/Class$ReflectionData", "declaredMethods"),
    Field::new("java/lang/Class$ReflectionData", "declaredPublicMethods"),
];

impl Vm {
    /// The field may be one that the class inherits, or hides.
    pub(crate) fn note_lookup(&mut self, class: ClassId) {
        for class in self.classes.lineage(class) {
            if !class.loader.is_boot() && !self.state.looked_up.contains(&class.id) {
                self.state.looked_up.push(class.id);
            }
        }
    }

    /// The classes outside the class library, each with whether its fields or methods have been listed, as
    /// serialisation lists them too, or a field of it has been looked up.
    pub fn loaded_classes(&self) -> Vec<(Name, bool)> {
        let present = |object: Ref| (!object.is_null()).then_some(object);
        let is_inspected = |mirror: Ref| {
            let cache = present(mirror).and_then(|it| present(self.get(it, CACHE)));
            // A cache that the collector has cleared may have held anything.
            cache.is_some_and(|cache| {
                present(self.get(cache, REFERENT)).is_none_or(|lists| {
                    (MEMBER_LISTS.into_iter()).any(|list| !self.get(lists, list).is_null())
                })
            })
        };
        let defined = self
            .journal
            .dictionary
            .values()
            .map(|&id| &self.classes[id]);
        let classes = defined
            .filter(|class| !class.loader.is_boot())
            .map(|class| {
                let is_inspected = self.state.looked_up.contains(&class.id)
                    || is_inspected(self.arena.read(class.block + block::MIRROR));
                (class.name.clone(), is_inspected)
            });
        classes.collect()
    }
}
