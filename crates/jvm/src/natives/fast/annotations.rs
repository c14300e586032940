//! The methods that every annotation has. Each is a proxy's, and would box its way through a handler that picks it by
//! name. JUnit 5 spends a sixth of its time there.

use jarlab_program::bytecode::flags;

use super::{FastCall, Paths};
use crate::classes::{Class, ClassId, Classes};
use crate::memory::{ARRAY_DATA, HEADER_BYTES, MARK, Ref};

/// These paths are filed under the superclass of the proxies that have them.
pub(super) const PROXY: &str = "java/lang/reflect/Proxy";
const HANDLER: &str = "sun/reflect/annotation/AnnotationInvocationHandler";
const MAP: &str = "java/util/LinkedHashMap";
const ENTRY: &str = "java/util/HashMap$Node";
const ENUM: &str = "java/lang/Enum";
/// No annotation has as many members, or elements in one.
const MOST_VALUES: u32 = 64;

pub(super) fn is_annotation_proxy(classes: &Classes, class: &Class) -> bool {
    let is = |id: &ClassId, name: &str| &*classes[*id].name == name;
    class.superclass.is_some_and(|it| is(&it, PROXY))
        && class.definition.has(flags::FINAL)
        && class.name.contains("$Proxy")
        && (class.interfaces.iter())
            .flat_map(|&it| &classes[it].interfaces)
            .any(|it| is(it, "java/lang/annotation/Annotation"))
}

pub(super) fn register(paths: &mut Paths) {
    paths.class(PROXY);
    paths.add("annotationType()", |call| {
        let handler = call.handler(call.arguments())?;
        call.give(call.field(handler, HANDLER, "type"))
    });
    paths.add("equals(Ljava/lang/Object;)", |call| {
        let (this, other): (Ref, Ref) = call.arguments();
        let own = call.handler(this)?;
        if this == other {
            return call.give(true);
        }
        let kind = call.field(own, HANDLER, "type");
        let kind = call.arena.read(kind.at(call.classes.known.mirrored_class));
        let is_alike = !other.is_null() && call.classes.is_subtype(call.arena.read(other.0), kind);
        if !is_alike {
            return call.give(false);
        }
        // The handler compares the members that the type declares.
        let mut methods = call.classes[kind].definition.methods.iter();
        methods.next().is_none().then(|| call.give(true))?
    });
    paths.add("hashCode()", |call| {
        let members = call.field(call.handler(call.arguments())?, HANDLER, "memberValues");
        let mut entry = call.field(call.exactly(members, MAP)?, MAP, "head");
        let mut sum = 0u32;
        for _ in 0..MOST_VALUES {
            if entry.is_null() {
                return call.give(sum);
            }
            let key = call.known_hash(call.field(entry, ENTRY, "key"))?;
            let value = call.member_hash(call.field(entry, ENTRY, "value"))?;
            sum = sum.wrapping_add(key.wrapping_mul(127) ^ value);
            entry = call.field(entry, "java/util/LinkedHashMap$Entry", "after");
        }
        None
    });
}

impl FastCall<'_> {
    fn field(&self, object: Ref, class: &'static str, name: &'static str) -> Ref {
        self.arena
            .read(object.at(self.classes.offset_of(class, name)))
    }

    fn exactly(&self, object: Ref, name: &str) -> Option<Ref> {
        let class = self.classes.of(self.arena, object);
        (!object.is_null() && class.loader.is_boot() && &*class.name == name).then_some(object)
    }

    fn handler(&self, proxy: Ref) -> Option<Ref> {
        self.exactly(self.field(proxy, PROXY, "h"), HANDLER)
    }

    fn member_hash(&self, value: Ref) -> Option<u32> {
        if !self.classes.of(self.arena, value).holds_references {
            return self.known_hash(value);
        }
        let length = Some(self.length(value)).filter(|&it| it <= MOST_VALUES)?;
        (0..length).try_fold(1u32, |hash, index| {
            let element = self.arena.read(value.at(ARRAY_DATA + 4 * index));
            Some(
                hash.wrapping_mul(31)
                    .wrapping_add(self.known_hash(element)?),
            )
        })
    }

    /// `None` for a hash that Java has yet to compute, and for a kind of value that is seldom a member.
    fn known_hash(&self, value: Ref) -> Option<u32> {
        let (known, class) = (&self.classes.known, self.classes.of(self.arena, value));
        let word = |offset| self.arena.read::<u32>(value.at(offset));
        let cached = match &*class.name {
            _ if value.is_null() => return None,
            "java/lang/Integer" => return Some(word(HEADER_BYTES)),
            "java/lang/Boolean" => {
                return Some(if word(HEADER_BYTES) as u8 != 0 {
                    1231
                } else {
                    1237
                });
            }
            "java/lang/String" if self.length(Ref(word(known.string_value))) == 0 => {
                return Some(0);
            }
            "java/lang/String" => word(known.string_hash),
            "java/lang/Class" => word(MARK) >> 2,
            _ if &*self.classes[class.superclass?].name == ENUM => {
                word(self.classes.offset_of(ENUM, "hash"))
            }
            _ => return None,
        };
        (cached != 0).then_some(cached)
    }
}
