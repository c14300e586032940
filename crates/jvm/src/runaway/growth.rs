//! Calls that add to a large buffer, list or string run untraced, and all that it holds is unknown from then on.
//!
//! Traced, they would never repeat: they copy ever more, and decide on their capacity in ever longer rounds. But they
//! can fail only for lack of memory, which is a timeout too.

use jarlab_program::bytecode::Type;
use jarlab_program::bytecode::descriptor::MethodDescriptor;

use super::builtins::{result_type, slots_of, words_of};
use super::recorder::{Break, Recorder, Traced};
use super::trace::{Bits, Role, Word};
use crate::classes::Method;
use crate::code::{Op, Reg};
use crate::memory::{HEADER_BYTES, Ref};
use crate::run::Stepping;

const BUILDER: &str = "java/lang/AbstractStringBuilder";
const STRING: &str = "Ljava/lang/String;";

/// The starts of the signatures of the methods that grow an object, by class.
const GROWING: [(&str, &[&str]); 7] = [
    (BUILDER, &["append", "insert", "<init>(Ljava/lang/String;"]),
    ("java/lang/StringBuilder", &["toString"]),
    ("java/lang/String", &["concat"]),
    ("java/util/ArrayList", &["add(Ljava/lang/Object;)"]),
    (
        "java/util/Vector",
        &["add(Ljava/lang/Object;)", "addElement"],
    ),
    ("java/io/ByteArrayOutputStream", &["write("]),
    ("java/io/CharArrayWriter", &["write("]),
];
/// The field in which each of those counts what it holds.
const SIZES: [(&str, &str); 5] = [
    (BUILDER, "count"),
    ("java/util/ArrayList", "size"),
    ("java/util/Vector", "elementCount"),
    ("java/io/ByteArrayOutputStream", "count"),
    ("java/io/CharArrayWriter", "count"),
];
/// A smaller one may be emptied and read in each round, so it is traced in full.
const LEAST_SIZE: u32 = 1_000;
const MOST_OPS: usize = 10_000;

impl Recorder<'_> {
    /// Right after a call whose receiver is at `base`.
    pub fn skip_growing(&mut self, base: Reg) -> Traced {
        let Some(routine) = self.vm.code.routine(self.vm.state.threads.running.pc) else {
            return Ok(());
        };
        let method = self.vm.classes.method(routine.method);
        let is_it = |&(class, signatures): &(&str, &[&str])| {
            class == &*method.class.name && signatures.iter().any(|it| method.matches(it))
        };
        if !GROWING.iter().any(is_it) {
            return Ok(());
        }
        self.base += u32::from(base);
        let object = |register| Ref(self.bits(register, false).bits as u32);
        let takes_text = method.descriptor.starts_with(&format!("({STRING})"));
        let receiver = object(0);
        if self.size_of(receiver) < LEAST_SIZE
            && !(takes_text && self.size_of(object(1)) >= LEAST_SIZE)
        {
            return Ok(());
        }
        for slot in 1..refusable_slots(&method)? {
            self.rely_on(slot);
        }
        self.run_library_call()?;
        self.trace.note_effect();
        if method.descriptor.ends_with(STRING) {
            let text = self.bits(0, false).bits as u32;
            let made = self.trace.new_object(text);
            self.write(0, made);
            self.forget_fields(Ref(text));
            return Ok(());
        }
        self.forget_fields(receiver);
        // The others give their receiver, or nothing.
        if result_type(&method) == Some(Type::Boolean) {
            let added = self.trace.constant(Bits::narrow(1));
            self.write(0, added);
        }
        Ok(())
    }

    fn size_of(&self, object: Ref) -> u32 {
        let (classes, arena) = (&self.vm.classes, &self.vm.arena);
        let class = classes.of(arena, object).id;
        if class == classes.known.string {
            return self
                .vm
                .length(arena.read(object.at(classes.known.string_value)));
        }
        let declares = |name| classes.lineage(class).any(|it| &*it.name == name);
        let size = SIZES.iter().find(|it| declares(it.0));
        size.map_or(0, |it| arena.read(object.at(classes.offset_of(it.0, it.1))))
    }

    fn forget_fields(&mut self, object: Ref) {
        let bytes = self.vm.classes.of(&self.vm.arena, object).instance_bytes;
        let unknown = self.trace.add(Role::Unknown, [None; 2], Bits::narrow(0));
        for word in words_of(object.at(HEADER_BYTES), bytes.saturating_sub(HEADER_BYTES)) {
            self.trace.write(Word::at(word), unknown);
        }
    }

    /// Runs until the running method returns, as long as it stays within the library and throws nothing.
    fn run_library_call(&mut self) -> Traced {
        let depth = self.depth();
        for _ in 0..MOST_OPS {
            if self.depth() < depth {
                return Ok(());
            }
            self.start_turn()?;
            let pc = self.vm.state.threads.running.pc;
            let owner =
                (self.vm.code.routine(pc)).map(|it| self.vm.classes.method(it.method).class);
            if matches!(self.vm.code.ops[pc as usize], Op::Throw { .. })
                || !owner.is_some_and(|it| it.loader.is_boot())
            {
                break;
            }
            self.run_op(Stepping::AsUsual)?;
        }
        Err(Break::Unmodelled)
    }
}

/// How many slots of a call's arguments can make it fail, from the receiver on. Any number, string or element can be
/// added, but a place, an array, a range or a sequence of characters may be refused.
fn refusable_slots(method: &Method) -> Traced<Reg> {
    let descriptor = MethodDescriptor::parse(&method.descriptor).map_err(|_| Break::Unmodelled)?;
    let values = usize::from(&*method.name == "insert")..;
    let is_free = match (&*method.name, descriptor.parameters.get(values)) {
        ("add" | "addElement", _) => true,
        ("append" | "insert" | "write", Some([value])) => {
            *value == STRING || Type::of(value) != Type::Reference
        }
        _ => false,
    };
    let free = descriptor.parameter_types().next_back().filter(|_| is_free);
    Ok(slots_of(method)? - free.map_or(0, Type::slots))
}
