//! What the project's methods do with static fields, through which one test can pass a change on to the next.

use jarlab_program::Program;
use jarlab_program::bytecode::{
    CanonicalDigest, ClassDefinition, Constant, Instruction, MemberDefinition, MemberReference,
    flags,
};
use jarlab_runner::{Aspect, digest};
use rustc_hash::{FxHashMap, FxHashSet};

use super::own_classes;

/// The starts of the names of types whose objects never change, as far as a test can tell.
const IMMUTABLE_TYPES: [&str; 20] = [
    "java/lang/Boolean;",
    "java/lang/Byte;",
    "java/lang/Character;",
    "java/lang/Class;",
    "java/lang/Double;",
    "java/lang/Float;",
    "java/lang/Integer;",
    "java/lang/Long;",
    "java/lang/Short;",
    "java/lang/String;",
    "java/math/",
    "java/nio/charset/Charset;",
    "java/time/",
    "java/util/Locale;",
    "java/util/UUID;",
    "java/util/logging/Logger;",
    "java/util/regex/Pattern;",
    "org/apache/commons/logging/Log;",
    "org/apache/logging/log4j/Logger;",
    "org/slf4j/Logger;",
];
/// The methods that change the JDK's own static state.
const GLOBAL_SETTERS: [&str; 7] = [
    "clearProperty",
    "setDefault",
    "setErr",
    "setIn",
    "setOut",
    "setProperties",
    "setProperty",
];
/// A test class that mentions one of these keeps objects from test to test.
const SIGNS_OF_SHARING: [&str; 2] = ["PER_CLASS", "Lorg/springframework/"];
/// An object whose fields nest deeper is taken to be mutable.
const MOST_NESTING: u32 = 4;

/// Classes, fields, and names with their descriptors are digests.
#[derive(Default)]
pub struct MethodFacts {
    pub class: u64,
    pub selector: u64,
    pub is_initialiser: bool,
    /// The own static fields that it reads or writes, each with whether its state can change after its initialiser.
    pub fields: Vec<(u64, bool)>,
    /// The selectors of the members that it names.
    pub calls: Vec<u64>,
    /// The classes through which it names them.
    pub classes: Vec<u64>,
    /// Whether it changes the JDK's own static state, or a file.
    pub sets_globals: bool,
    /// Whether the JDK or a library may call it, as they call `toString`.
    pub may_be_callback: bool,
}

pub struct StaticState {
    /// By the keys of their code.
    pub methods: FxHashMap<u64, MethodFacts>,
    /// The static fields whose state can change.
    pub mutable_fields: FxHashSet<u64>,
    /// The keys of the outlines of the classes whose tests share their objects.
    pub sharing_classes: FxHashSet<u64>,
}

struct Classes<'a>(FxHashMap<&'a str, &'a ClassDefinition>);

impl StaticState {
    pub fn of(program: &Program) -> StaticState {
        let all = Vec::from_iter(own_classes(program).map(|it| it.0));
        let classes = Classes(all.iter().map(|it| (&*it.name, it)).collect());
        let mutable = FxHashSet::from_iter(all.iter().flat_map(|it| classes.mutable_fields(it)));
        let methods = all.iter().flat_map(|class| {
            let facts = |it| {
                (
                    Aspect::code(&class.name, it).key(),
                    classes.facts(class, it, &mutable),
                )
            };
            Vec::from_iter(class.methods.iter().map(facts))
        });
        let is_sign = |it: &Constant| matches!(it, Constant::Text(text) if SIGNS_OF_SHARING.iter().any(|it| text.starts_with(it)));
        let sharing = all.iter().filter(|it| it.pool.iter().any(is_sign));
        StaticState {
            methods: methods.collect(),
            mutable_fields: mutable,
            sharing_classes: sharing.map(|it| Aspect::Outline(&it.name).key()).collect(),
        }
    }
}

impl Classes<'_> {
    fn facts(
        &self,
        class: &ClassDefinition,
        method: &MemberDefinition,
        mutable: &FxHashSet<u64>,
    ) -> MethodFacts {
        let instructions = class
            .body(method)
            .ok()
            .flatten()
            .unwrap_or_default()
            .instructions;
        let mut named = CanonicalDigest::of(class);
        named.add_instructions(&instructions);
        let fields = instructions.iter().filter_map(|it| match it {
            Instruction::GetStatic(index) | Instruction::PutStatic(index) => {
                self.field(class.pool.member(*index).ok()?)
            }
            _ => None,
        });
        let is_setter = |it: &&MemberReference| {
            it.owner.starts_with("java/") && GLOBAL_SETTERS.contains(&&*it.name) || writes_file(it)
        };
        let inherits =
            !class.interfaces.is_empty() || class.superclass.as_deref() != Some("java/lang/Object");
        let is_virtual =
            !method.is_static() && !method.has(flags::PRIVATE) && &*method.name != "<init>";
        MethodFacts {
            class: digest(&class.name),
            selector: digest((&method.name, &method.descriptor)),
            is_initialiser: &*method.name == "<clinit>",
            fields: fields.map(|it| (it, mutable.contains(&it))).collect(),
            calls: named
                .members
                .iter()
                .map(|it| digest((&it.name, &it.descriptor)))
                .collect(),
            classes: named.members.iter().map(|it| digest(&it.owner)).collect(),
            sets_globals: named.members.iter().any(is_setter),
            may_be_callback: is_virtual
                && (inherits || matches!(&*method.name, "equals" | "hashCode" | "toString")),
        }
    }

    /// `None` for a field of the JDK or of a library.
    fn field(&self, field: &MemberReference) -> Option<u64> {
        let (mut waiting, mut seen) = (vec![&field.owner], FxHashSet::default());
        while let Some(name) = waiting.pop() {
            let Some(class) = self.0.get(&**name).filter(|_| seen.insert(name)) else {
                continue;
            };
            if class.fields.iter().any(|it| it.name == field.name) {
                return Some(digest((name, &field.name)));
            }
            waiting.extend(class.superclass.iter().chain(&class.interfaces));
        }
        None
    }

    fn mutable_fields(&self, class: &ClassDefinition) -> Vec<u64> {
        let initialiser = class.methods.iter().find(|it| &*it.name == "<clinit>");
        let code = initialiser
            .and_then(|it| class.body(it).ok()?)
            .unwrap_or_default();
        let mut filled_for_good = FxHashSet::default();
        for window in code.instructions.windows(3) {
            if let Instruction::PutStatic(field) = window[2]
                && self.makes_immutable(class, &window[..2])
            {
                filled_for_good.extend(class.pool.member(field).map(|it| &it.name));
            }
        }
        let is_mutable = |it: &&MemberDefinition| {
            let holds_immutable =
                self.is_immutable(&it.descriptor, 0) || filled_for_good.contains(&it.name);
            it.is_static()
                && !it.has(flags::SYNTHETIC)
                && !(it.has(flags::FINAL) && holds_immutable)
        };
        Vec::from_iter(
            class
                .fields
                .iter()
                .filter(is_mutable)
                .map(|it| digest((&class.name, &it.name))),
        )
    }

    /// Whether these two instructions leave an empty array, or a new object that cannot change.
    fn makes_immutable(&self, class: &ClassDefinition, instructions: &[Instruction]) -> bool {
        match instructions {
            [
                Instruction::Int(0),
                Instruction::NewArray(_) | Instruction::NewPrimitiveArray(_),
            ] => true,
            [_, Instruction::Invoke(_, method)] => class.pool.member(*method).is_ok_and(|it| {
                &*it.name == "<init>"
                    && (&*it.owner == "java/lang/Object"
                        || self.is_immutable(&format!("L{};", it.owner), 0))
            }),
            _ => false,
        }
    }

    fn is_immutable(&self, descriptor: &str, depth: u32) -> bool {
        let Some(name) = descriptor.strip_prefix('L') else {
            return !descriptor.starts_with('[');
        };
        let is_closed = |class: &&&ClassDefinition| {
            !class.has(flags::INTERFACE) && (class.has(flags::ENUM) || !class.has(flags::ABSTRACT))
        };
        let own = self
            .0
            .get(name.trim_end_matches(';'))
            .filter(is_closed)
            .filter(|_| depth < MOST_NESTING);
        IMMUTABLE_TYPES.iter().any(|it| name.starts_with(it))
            || own.is_some_and(|class| {
                let mut fields = class.fields.iter().filter(|it| !it.is_static());
                let inherits_nothing = class.superclass.as_deref().is_none_or(|it| {
                    matches!(
                        it,
                        "java/lang/Object" | "java/lang/Enum" | "java/lang/Record"
                    ) || self.is_immutable(&format!("L{it};"), depth + 1)
                });
                inherits_nothing
                    && fields.all(|it| {
                        it.has(flags::FINAL) && self.is_immutable(&it.descriptor, depth + 1)
                    })
            })
    }
}

fn writes_file(member: &MemberReference) -> bool {
    const VERBS: [&str; 8] = [
        "copy",
        "create",
        "delete",
        "mkdir",
        "move",
        "newBufferedWriter",
        "newOutputStream",
        "write",
    ];
    match &*member.owner {
        "java/io/FileOutputStream" | "java/io/FileWriter" | "java/io/RandomAccessFile" => true,
        "java/io/File" | "java/nio/file/Files" => {
            VERBS.iter().any(|it| member.name.starts_with(it))
        }
        _ => false,
    }
}
