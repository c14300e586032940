//! Calls that show what is in an object: its getters, and the ways into the JDK's containers.

use std::rc::Rc;

use jarlab_program::bytecode::descriptor::class_name;
use jarlab_program::bytecode::{Name, Type};
use rustc_hash::FxHashMap;

use crate::outcome::Outcome;
use crate::permission::Permission;
use crate::scenario::{Call, Member, Value};

/// For the scenario's own objects, for those that their observers give, and so on: how many objects are looked into,
/// and by how many observers each.
pub const DEPTHS: [(usize, usize); 3] = [(3, 40), (8, 6), (6, 5)];

type Signature = (&'static str, &'static str, &'static str);

const TO_STRING: Signature = ("java/lang/Object", "toString", "()Ljava/lang/String;");
const COLLECTION_SIZE: Signature = ("java/util/Collection", "size", "()I");
const LIST_GET: Signature = ("java/util/List", "get", "(I)Ljava/lang/Object;");
/// By the face that `Player.java` names.
const OF_FACES: [(&str, &[Signature]); 8] = [
    ("List", &[COLLECTION_SIZE, TO_STRING, LIST_GET]),
    ("Collection", &[COLLECTION_SIZE, TO_STRING]),
    ("Map", &[("java/util/Map", "size", "()I"), TO_STRING]),
    (
        "Iterator",
        &[
            ("java/util/Iterator", "hasNext", "()Z"),
            ("java/util/Iterator", "next", "()Ljava/lang/Object;"),
        ],
    ),
    (
        "Optional",
        &[
            ("java/util/Optional", "isPresent", "()Z"),
            ("java/util/Optional", "get", "()Ljava/lang/Object;"),
        ],
    ),
    ("CharSequence", &[TO_STRING]),
    ("Number", &[TO_STRING]),
    (
        "Throwable",
        &[
            ("java/lang/Throwable", "getMessage", "()Ljava/lang/String;"),
            ("java/lang/Throwable", "getCause", "()Ljava/lang/Throwable;"),
        ],
    ),
];
/// The beginnings of the names of the JDK's other classes whose text is their value.
const PRINTABLE: [&str; 7] = [
    "java/io/ByteArrayOutputStream",
    "java/io/CharArrayWriter",
    "java/io/StringWriter",
    "java/net/URI",
    "java/time/",
    "java/util/Locale",
    "java/util/regex/Pattern",
];
/// These go through their elements in another order in each run of Java.
const SHUFFLED: [&str; 2] = [
    "java/util/ImmutableCollections$Set",
    "java/util/ImmutableCollections$Map",
];

#[derive(Default)]
pub struct Observers(FxHashMap<Name, Rc<[Rc<Member>]>>);

impl Observers {
    /// The observers of the objects among `outcomes[first..]`, at one of the [`DEPTHS`].
    pub fn calls(
        &mut self,
        permission: &Permission,
        outcomes: &[Outcome],
        first: usize,
        depth: usize,
    ) -> Vec<Call> {
        let (most_objects, most_observers) = DEPTHS[depth];
        let objects = (first..outcomes.len()).filter_map(|index| match &outcomes[index] {
            Outcome::Object(class, face) => Some((index, self.of(permission, class, face))),
            _ => None,
        });
        let mut objects = Vec::from_iter(objects.filter(|it| !it.1.is_empty()));
        if depth == 0 {
            // A scenario is about its last objects.
            objects.reverse();
        }
        let mut calls = Vec::new();
        for (object, observers) in objects.into_iter().take(most_objects) {
            for observer in observers.iter().take(most_observers) {
                let mut call = Call::on(observer.clone(), object);
                call.operands
                    .resize(observer.operands.len(), Value::Whole(Type::Int, 0));
                calls.push(call);
            }
        }
        calls.sort_by_key(|it| !it.member.is_query());
        calls
    }

    fn of(&mut self, permission: &Permission, class: &Name, face: &str) -> Rc<[Rc<Member>]> {
        let observers = self.0.entry(class.clone());
        observers
            .or_insert_with(|| observers_of(permission, class, face).into())
            .clone()
    }
}

fn observers_of(permission: &Permission, class: &str, face: &str) -> Vec<Rc<Member>> {
    if let Some(element) = class.strip_prefix('[') {
        let (name, element) = match Type::of(element) {
            Type::Reference => ("deepToString", Type::Reference.descriptor()),
            _ => ("toString", element),
        };
        let descriptor = format!("([{element})Ljava/lang/String;");
        return Vec::from_iter(Member::new("java/util/Arrays", name, &descriptor, true));
    }
    let name = class_name(class);
    let mut own = permission.api.instance_members(name, &permission.package);
    own.retain(|it| {
        it.operands.len() == 1 && !it.is_void() && &*it.name != "clone" && permission.allows(it)
    });
    own.sort_by_key(|it| {
        (
            &*it.name != "toString",
            !it.is_query(),
            it.result.starts_with('L'),
        )
    });

    let mut library = OF_FACES
        .iter()
        .find(|it| it.0 == face)
        .map_or(Vec::new(), |it| it.1.to_vec());
    library.extend(
        PRINTABLE
            .iter()
            .any(|it| name.starts_with(it))
            .then_some(TO_STRING),
    );
    library.extend((name == "java/util/Date").then_some(("java/util/Date", "getTime", "()J")));
    library.retain(|&it| it != TO_STRING || !SHUFFLED.iter().any(|it| name.starts_with(it)));
    library.retain(|it| own.iter().all(|own| &*own.name != it.1));
    own.extend(
        (library.into_iter())
            .filter_map(|(owner, name, descriptor)| Member::new(owner, name, descriptor, false)),
    );
    own
}
