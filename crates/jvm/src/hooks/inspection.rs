//! Which classes the guest has looked into by reflection, going by the caches that this leaves behind.

use jarlab_program::bytecode::Name;

use crate::Vm;
use crate::classes::block;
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
    /// Those outside the class library whose fields or methods have been listed, as serialisation lists them too.
    pub fn inspected_classes(&self) -> Vec<Name> {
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
        let classes = self.classes.iter().filter(|class| {
            !class.loader.is_boot() && is_inspected(self.arena.read(class.block + block::MIRROR))
        });
        classes.map(|class| class.name.clone()).collect()
    }
}
