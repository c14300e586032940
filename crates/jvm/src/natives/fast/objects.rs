//! Objects, classes and arrays.

use super::{FastCall, Paths};
use crate::classes::{Class, ClassId, block};
use crate::memory::{MARK, Ref};

pub(super) fn register(paths: &mut Paths) {
    paths.class("java/lang/Object");
    paths.add("hashCode", known_hash);
    paths.add("getClass", |call| {
        let mirror: Ref = call
            .arena
            .read(call.classes.of(call.arena, call.arguments()).block + block::MIRROR);
        (!mirror.is_null()).then(|| call.give(mirror))?
    });
    paths.class("java/lang/System");
    paths.add("identityHashCode", known_hash);
    paths.add("arraycopy", copy_array);
    paths.class("java/lang/Thread");
    paths.add("currentThread", |call| call.give(call.thread));
    paths.add("currentCarrierThread", |call| call.give(call.thread));
    paths.class("java/lang/ref/Reference");
    paths.add("reachabilityFence", |_| Some(()));
    paths.add("refersTo0", |call| {
        let (this, object): (Ref, Ref) = call.arguments();
        call.give(object == call.arena.read(this.at(call.classes.known.referent)))
    });

    paths.class("java/lang/Class");
    paths.add("isInstance", |call| {
        let (this, object): (Ref, Ref) = call.arguments();
        call.give(
            !object.is_null()
                && call
                    .classes
                    .is_subtype(call.arena.read(object.0), mirrored(call, this)?),
        )
    });
    paths.add("isAssignableFrom", |call| {
        let (this, other) = call.arguments();
        call.give(
            call.classes
                .is_subtype(mirrored(call, other)?, mirrored(call, this)?),
        )
    });

    paths.class("java/util/Objects");
    paths.add("requireNonNull", |call| (call.slots[0] != 0).then_some(()));
    for class in ["java/util/Objects", "jdk/internal/util/Preconditions"] {
        paths.class(class);
        paths.add("checkIndex(II", |call| {
            let (index, length): (i32, i32) = call.arguments();
            (0..length).contains(&index).then_some(())
        });
        paths.add("checkFromToIndex(III", |call| {
            let (from, to, length): (i32, i32, i32) = call.arguments();
            (0 <= from && from <= to && to <= length).then_some(())
        });
        paths.add("checkFromIndexSize(III", |call| {
            let (from, size, length): (i32, i32, i32) = call.arguments();
            ((from | size | length) >= 0 && size <= length - from).then_some(())
        });
    }

    paths.class("java/util/Arrays");
    paths.add("fill([BIIB", fill::<1>);
    paths.add("fill([CIIC", fill::<2>);
    paths.add("fill([IIII", fill::<4>);
    paths.add("fill([BB", fill_whole::<1>);
    paths.add("fill([CC", fill_whole::<2>);
    paths.add("fill([II)", fill_whole::<4>);
}

fn mirrored(call: &FastCall, mirror: Ref) -> Option<ClassId> {
    (!mirror.is_null()).then(|| {
        call.arena
            .read(mirror.at(call.classes.known.mirrored_class))
    })
}

fn known_hash(call: &mut FastCall) -> Option<()> {
    let hash = call.arena.read::<u32>(call.arguments::<Ref>().at(MARK)) >> 2;
    (hash != 0).then(|| call.give(hash))?
}

fn copy_array(call: &mut FastCall) -> Option<()> {
    let (source, from, target, to, count): (Ref, i32, Ref, i32, i32) = call.arguments();
    let (class, target_class): (&Class, _) = (
        call.classes.of(call.arena, source),
        call.arena.read(target.0),
    );
    let fits = class.id == target_class
        || call.classes[target_class].holds_references
            && call.classes.is_subtype(class.id, target_class);
    let size = Some(class.element_bytes).filter(|&size| size != 0 && fits)?;
    let (from, to) = (
        call.part(source, from, count, size)?,
        call.part(target, to, count, size)?,
    );
    call.bytes = (count as u32).wrapping_mul(size);
    call.arena.copy(from, to, call.bytes);
    Some(())
}

fn fill<const SIZE: usize>(call: &mut FastCall) -> Option<()> {
    let (array, from, to, value): (Ref, i32, i32, u32) = call.arguments();
    fill_part::<SIZE>(call, array, from, to.checked_sub(from)?, value)
}

fn fill_whole<const SIZE: usize>(call: &mut FastCall) -> Option<()> {
    let (array, value) = call.arguments();
    fill_part::<SIZE>(call, array, 0, call.length(array) as i32, value)
}

fn fill_part<const SIZE: usize>(
    call: &mut FastCall,
    array: Ref,
    from: i32,
    count: i32,
    value: u32,
) -> Option<()> {
    let start = call.part(array, from, count, SIZE as u32)?;
    call.bytes = (count as u32).wrapping_mul(SIZE as u32);
    call.arena
        .span_mut(start, call.bytes)
        .as_chunks_mut::<SIZE>()
        .0
        .fill(*value.to_le_bytes().first_chunk()?);
    Some(())
}
