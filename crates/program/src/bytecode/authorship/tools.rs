//! What Lombok and Kotlin's compiler put into a class.

use std::ops::RangeInclusive;

use super::{Authorship, Edge};
use crate::bytecode::{
    AttributeTable, ClassDefinition, Code, Comparands, Constant, Instruction as I,
};

/// How the messages of Lombok's `@NonNull` end, since version 1.18.6 and before it.
const NULL_CHECK_MESSAGES: [&str; 2] = [
    " is marked non-null but is null",
    " is marked @NonNull but is null",
];

pub fn is_kotlin(class: &ClassDefinition) -> bool {
    let annotations = class.annotations(&class.attributes);
    annotations.iter().any(|it| &**it == "Lkotlin/Metadata;")
}

/// Lombok's `@Generated`, and those of other tools that last into the class file.
pub fn is_marked_generated(class: &ClassDefinition, attributes: &AttributeTable) -> bool {
    let names = ["RuntimeVisibleAnnotations", "RuntimeInvisibleAnnotations"].iter();
    let mut annotations = names.flat_map(|name| class.annotations_in(attributes, name));
    annotations.any(|it| {
        it.ends_with("/Generated;") || it.ends_with("$Generated;") || &*it == "LGenerated;"
    })
}

/// The instructions of a static initialiser that fill a generated field, such as Lombok's `log`. They end with the
/// initialiser's own return if nothing follows them.
pub(super) fn filling_of_generated_field(
    class: &ClassDefinition,
    code: &Code,
    at: u32,
) -> Option<RangeInclusive<u32>> {
    let is_store = matches!(code.instruction(at), I::PutStatic(_));
    let member = code
        .member(at)
        .filter(|it| is_store && it.owner == class.name)?;
    let field = class.fields.iter().find(|it| it.name == member.name)?;
    let is_last = at + 2 == code.len();
    is_marked_generated(class, &field.attributes)
        .then(|| code.flow.start_of_operands(&code.body, at, 1)..=at + u32::from(is_last))
}

pub(super) fn mark_null_check(
    class: &ClassDefinition,
    code: &Code,
    at: u32,
    found: &mut Authorship,
) {
    if let [
        I::If(_, Comparands::ReferenceAndNull, _),
        I::New(_),
        _,
        &I::Constant(message),
    ] = code.run(at)
        && let &Constant::String(text) = class.pool.get(message)
        && let Ok(text) = class.pool.text(text)
        && NULL_CHECK_MESSAGES.iter().any(|it| text.ends_with(it))
    {
        found.tests.insert(at);
        found.numbered.insert(at);
        found.impossible.insert(Edge::onward(at));
    }
}

/// Kotlin numbers the lines of an inlined function on from the end of the file, and lists them in the class's
/// source map (JSR 45) as `line#file,count:number`. This is the first such number.
pub(super) fn first_inlined_line(class: &ClassDefinition) -> Option<u16> {
    let map = String::from_utf8_lossy(class.attributes.get("SourceDebugExtension")?);
    // An object that an inlined function makes is copied whole.
    if class.name.contains("$$inlined$") {
        return Some(0);
    }
    let section = map
        .lines()
        .skip_while(|&it| it != "*S Kotlin")
        .skip_while(|&it| it != "*L");
    let ranges = section.skip(1).take_while(|it| !it.starts_with('*'));
    let inlined = ranges.filter_map(|range| {
        let (source, number) = range.split_once(':')?;
        let [line, number] = [source, number].map(|it| it.split(['#', ',']).next());
        (line != number).then(|| number?.parse().ok())?
    });
    inlined.min()
}
