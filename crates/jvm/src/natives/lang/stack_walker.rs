//! `StackWalker`. A walk's anchor is the number of frames that it has yet to see, plus 1.

use super::method_handles::member_flags;
use super::stack_traces::describe;
use crate::Vm;
use crate::classes::Method;
use crate::flow::{Flow, LINKER, RUNTIME};
use crate::memory::{Field, Ref};
use crate::natives::Registry;
use crate::natives::values::Unused;

const WALKER: &str = "java/lang/StackStreamFactory$AbstractStackWalker";
const ANCHOR: Field<u64> = Field::new(WALKER, "anchor");
const MEMBER: Field<Ref> = Field::new("java/lang/ClassFrameInfo", "classOrMemberName");
const FLAGS: Field<u32> = Field::new("java/lang/ClassFrameInfo", "flags");
const FRAME: &str = "java/lang/StackFrameInfo";
const OFFSET: Field<u32> = Field::new(FRAME, "bci");

/// The walk's modes.
const CLASS_ONLY: i32 = 0x2;
const SHOW_HIDDEN: i32 = 0x20;
/// The part of a frame's flags that is the machine's to set.
const MEMBER_FLAGS: u32 = 0x00FF_FFFF;

/// The end and the start of the places to fill, and the array of frames.
type Buffer = (u32, u32, Ref);

pub(super) fn register(natives: &mut Registry) {
    natives.class("java/lang/StackStreamFactory");
    natives.constant("checkStackWalkModes", true);
    natives.class(WALKER);
    natives.add_with_frames(
        "callStackWalk",
        |vm, (this, mode, _, _, _, buffer): (Ref, i32, Unused, Unused, Unused, Buffer)| {
            let thread = &vm.state.threads.running;
            let is_walker = |pc| {
                vm.code.routine(pc).is_some_and(|it| {
                    let name = &vm.classes.method(it.method).class.name;
                    name.starts_with("java/lang/StackStreamFactory")
                        || &**name == "java/lang/StackWalker"
                })
            };
            let mut unseen = thread
                .frames
                .iter()
                .rposition(|frame| !is_walker(frame.pc))
                .map_or(0, |index| index + 1);
            let filled = fill(vm, mode, &mut unseen, buffer)?;
            vm.tail_call::<()>(
                WALKER,
                "doStackWalk",
                &[
                    this.0,
                    unseen as u32 + 1,
                    0,
                    0,
                    filled,
                    buffer.1,
                    buffer.1 + filled,
                ],
            )
        },
    );
    natives.add_with_frames(
        "fetchStackFrames(I",
        |vm, (this, mode, anchor, _, buffer): (Ref, i32, u64, Unused, Buffer)| {
            let mut unseen = (anchor as usize).saturating_sub(1);
            let filled = fill(vm, mode, &mut unseen, buffer)?;
            vm.set(this, ANCHOR, unseen as u64 + 1);
            Ok(filled)
        },
    );

    natives.class(FRAME);
    natives.add("expandStackFrameInfo", |vm, this: Ref| {
        let method = method_of(vm, this)?;
        for (name, text) in [("name", &method.name), ("type", &method.descriptor)] {
            let text = vm.intern(text)?;
            vm.set(this, Field::new(FRAME, name), text);
        }
        Ok(())
    });
    natives.class("java/lang/StackTraceElement");
    natives.add(
        "initStackTraceElement",
        |vm, (element, frame): (Ref, Ref)| {
            let method = method_of(vm, frame)?;
            let entry = vm.entry(method.id())?;
            let line = vm.code.routine(entry).and_then(|routine| {
                let index = routine
                    .shape
                    .offsets
                    .iter()
                    .position(|&it| u32::from(it) == vm.get(frame, OFFSET))?;
                routine.shape.lines.get(index).copied()
            });
            describe(vm, element, &method, line.unwrap_or(0))
        },
    );
}

fn method_of(vm: &Vm, frame: Ref) -> Flow<Method> {
    Ok(vm
        .classes
        .method(vm.target_of_resolved(vm.get(frame, MEMBER))?))
}

/// Gives the number of frames that it described.
fn fill(vm: &mut Vm, mode: i32, unseen: &mut usize, (end, start, frames): Buffer) -> Flow<u32> {
    let mut next = start;
    *unseen = (*unseen).min(vm.state.threads.running.frames.len());
    while next < end && *unseen > 0 {
        *unseen -= 1;
        let pc = vm.state.threads.running.frames[*unseen].pc;
        let Some(routine) = vm
            .code
            .routine(pc)
            .filter(|it| !it.hidden || mode & SHOW_HIDDEN != 0)
        else {
            continue;
        };
        let (method, offset, frame) = (
            vm.classes.method(routine.method),
            routine.offset(pc),
            vm.element(frames, next),
        );
        if matches!(&*method.class.name, RUNTIME | LINKER) {
            continue;
        }
        let member = if mode & CLASS_ONLY != 0 {
            vm.mirror(method.class.id)?
        } else {
            vm.note_lines(&method);
            vm.set(frame, OFFSET, offset.into());
            vm.new_resolved_method(&method)?
        };
        vm.set(frame, MEMBER, member);
        vm.set(
            frame,
            FLAGS,
            vm.get(frame, FLAGS) & !MEMBER_FLAGS | member_flags(&method),
        );
        next += 1;
    }
    Ok(next - start)
}
