//! A digest of each aspect of the own classes.
//!
//! A call can come to mean another method although no code has changed. Two rules cover that. A method's code counts
//! with the declarations that its calls resolve to. And a class's outline has every method that dispatch could choose
//! in place of another.

use jarlab_program::StoredFile;
use jarlab_program::bytecode::{
    CanonicalDigest, ClassDefinition, MemberDefinition, MemberReference, flags,
};
use rustc_hash::{FxHashMap, FxHashSet};
use xxhash_rust::xxh64::xxh64;

use super::Aspect;

/// The JDK's commonest supertypes. Of any other, all methods are taken to be ones that its code may call.
const SMALL_SUPERTYPES: [&str; 9] = [
    "java/io/Closeable",
    "java/io/Serializable",
    "java/lang/AutoCloseable",
    "java/lang/Cloneable",
    "java/lang/Comparable",
    "java/lang/Enum",
    "java/lang/Iterable",
    "java/lang/Object",
    "java/lang/Record",
];
/// The names of all their methods that another class can inherit.
const THEIR_METHODS: [&str; 19] = [
    "clone",
    "close",
    "compareTo",
    "describeConstable",
    "equals",
    "finalize",
    "forEach",
    "getClass",
    "getDeclaringClass",
    "hashCode",
    "iterator",
    "name",
    "notify",
    "notifyAll",
    "ordinal",
    "spliterator",
    "toString",
    "valueOf",
    "wait",
];

/// A name and a descriptor.
type Selector<'a> = (&'a str, &'a str);

fn selector(method: &MemberDefinition) -> Selector<'_> {
    (&method.name, &method.descriptor)
}

struct OwnClass<'a> {
    definition: &'a ClassDefinition,
    /// The flags of each method.
    methods: FxHashMap<Selector<'a>, u16>,
    /// A digest of their declarations.
    declarations: u64,
}

/// Some classes with all their supertypes.
#[derive(Default)]
struct Ancestry<'a> {
    own: Vec<&'a OwnClass<'a>>,
    has_unknown_supertype: bool,
}

/// `files` are all the class files in the own folders, with their paths. An aspect is reported once for each class of
/// its name, and its answer is the sum.
pub fn class_answers(files: &[(&str, &StoredFile)], mut report: impl FnMut(Aspect, u64)) {
    let parsed = files.iter().filter_map(|&(path, file)| {
        let place = xxh64(path.as_bytes(), 0);
        Some((place, file.digest(), file.class_definition()?))
    });
    let parsed = Vec::from_iter(parsed);
    let mut by_name = FxHashMap::<&str, Vec<OwnClass>>::default();
    for (.., class) in &parsed {
        by_name
            .entry(&class.name)
            .or_default()
            .push(OwnClass::of(class));
    }
    let ancestries = by_name.keys().map(|&it| (it, Ancestry::of(it, &by_name)));
    let ancestries = FxHashMap::from_iter(ancestries);

    for (place, file, class) in &parsed {
        let mut answer = |aspect: Aspect, it: u64| report(aspect, xxh64(&it.to_le_bytes(), *place));
        let (name, ancestry) = (&*class.name, &ancestries[&*class.name]);
        answer(Aspect::File(name), *file);
        answer(Aspect::Outline(name), outline(class, ancestry));
        let mut methods = CanonicalDigest::of(class);
        (ancestry.own.iter()).for_each(|it| methods.add(it.declarations));
        answer(Aspect::Members(name), methods.finish());
        for method in &class.methods {
            let [mut code, mut lines] = [(); 2].map(|()| CanonicalDigest::of(class));
            code.add(method.flags);
            match class.body(method) {
                Ok(None) => {}
                Ok(Some(body)) => {
                    code.add_code(method, &body);
                    lines.add((&body.lines, &body.offsets));
                }
                Err(_) => code.add(file),
            }
            for member in std::mem::take(&mut code.members) {
                let owner = ancestries.get(&*member.owner).into_iter();
                (owner.flat_map(|it| it.declarations_of(member))).for_each(|it| code.add(it));
            }
            answer(Aspect::code(name, method), code.finish());
            answer(Aspect::lines(name, method), lines.finish());
        }
    }
}

fn outline(class: &ClassDefinition, ancestry: &Ancestry) -> u64 {
    let mut digest = CanonicalDigest::of(class);
    digest.add((class.major_version, class.minor_version, class.flags));
    digest.add((&class.superclass, &class.interfaces, class.fields.len()));
    digest.add_attributes(&class.attributes);
    let components = class.record_components().ok().flatten();
    digest.add(components.as_ref().map(Vec::len));
    for member in class.fields.iter().chain(components.iter().flatten()) {
        digest.add_declaration(member);
    }
    // The other rows only say which nested classes of others the code uses.
    for row in class.inner_classes() {
        if row.inner.starts_with(&*class.name) || row.outer.as_ref() == Some(&class.name) {
            digest.add((row.inner, row.outer, row.simple_name, row.flags));
        }
    }
    // These decide what initialising the class, or one that implements it, has to do.
    let is_default = |it: &MemberDefinition| !it.has(flags::ABSTRACT | flags::STATIC);
    digest.add(class.has(flags::INTERFACE) && class.methods.iter().any(is_default));
    digest.add(class.methods.iter().any(|it| &*it.name == "<clinit>"));
    digest.add(ancestry.contested_methods());
    digest.finish()
}

impl<'a> OwnClass<'a> {
    fn of(definition: &'a ClassDefinition) -> OwnClass<'a> {
        let mut declarations = CanonicalDigest::of(definition);
        declarations.add(&definition.name);
        (definition.methods.iter()).for_each(|it| declarations.add_declaration(it));
        let methods = definition.methods.iter();
        OwnClass {
            definition,
            methods: methods.map(|it| (selector(it), it.flags)).collect(),
            declarations: declarations.finish(),
        }
    }
}

impl<'a> Ancestry<'a> {
    fn of(name: &'a str, classes: &'a FxHashMap<&str, Vec<OwnClass<'a>>>) -> Ancestry<'a> {
        let (mut ancestry, mut seen) = (Ancestry::default(), FxHashSet::from_iter([name]));
        let mut waiting = vec![name];
        while let Some(name) = waiting.pop() {
            let namesakes = classes.get(name);
            ancestry.has_unknown_supertype |=
                namesakes.is_none() && !SMALL_SUPERTYPES.contains(&name);
            for class in namesakes.into_iter().flatten() {
                let definition = class.definition;
                let supertypes = definition.superclass.iter().chain(&definition.interfaces);
                waiting.extend(supertypes.map(|it| &**it).filter(|it| seen.insert(it)));
                ancestry.own.push(class);
            }
        }
        ancestry
    }

    /// The class and the flags of each method that the reference could resolve to.
    fn declarations_of(&self, member: &MemberReference) -> Vec<(&'a str, u16)> {
        let declaration = |class: &&'a OwnClass| {
            let flags = class.methods.get(&(&*member.name, &*member.descriptor))?;
            Some((&*class.definition.name, *flags))
        };
        self.own.iter().filter_map(declaration).collect()
    }

    /// The methods that two of the types declare, or may declare, each with its class and its flags. Sorted.
    fn contested_methods(&self) -> Vec<(Selector<'a>, &'a str, u16)> {
        let methods = self.own.iter().flat_map(|class| {
            let methods = class.methods.iter();
            methods.map(|(&selector, &flags)| (selector, &*class.definition.name, flags))
        });
        let mut methods = Vec::from_iter(methods.filter(|it| !it.0.0.starts_with('<')));
        methods.sort_unstable();
        let is_contested = |alike: &&[(Selector, &str, u16)]| {
            let ((name, _), ..) = alike[0];
            alike.len() > 1
                || THEIR_METHODS.contains(&name)
                || self.has_unknown_supertype && !name.starts_with("lambda$")
        };
        let contested = methods.chunk_by(|a, b| a.0 == b.0).filter(is_contested);
        contested.flatten().copied().collect()
    }
}
