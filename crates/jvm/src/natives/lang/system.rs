//! `System` and `Runtime`, and the clocks.

use jarlab_program::bytecode::Type;

use crate::Vm;
use crate::classes::Class;
use crate::flow::{Flow, Stop, Trap, raise};
use crate::library::JAVA_HOME;
use crate::memory::{ARRAY_DATA, MAX_DIRECT_BYTES, MAX_HEAP_BYTES, Ref};
use crate::natives::Registry;

/// More than `SystemProps.Raw` has. All are null, since `vmProperties` gives them.
const PLATFORM_PROPERTIES: usize = 64;

const PROPERTIES: [(&str, &str); 33] = [
    ("java.home", JAVA_HOME),
    (
        "java.vm.specification.name",
        "Java Virtual Machine Specification",
    ),
    ("java.vm.specification.vendor", "Oracle Corporation"),
    ("java.vm.specification.version", "25"),
    ("java.vm.name", "Jarlab VM"),
    ("java.vm.vendor", "Jarlab"),
    ("java.vm.version", env!("CARGO_PKG_VERSION")),
    ("java.vm.info", "interpreted mode"),
    // Otherwise a library that needs an agent starts a second process to attach it.
    ("jdk.attach.allowAttachSelf", "true"),
    ("jdk.debug", "release"),
    ("java.library.path", "/usr/lib"),
    ("sun.boot.library.path", "/jdk/lib"),
    ("java.io.tmpdir", "/tmp"),
    ("java.awt.headless", "true"),
    ("user.home", "/home/user"),
    ("user.name", "user"),
    ("user.language", "en"),
    ("user.country", "US"),
    ("os.name", "Linux"),
    ("os.arch", "amd64"),
    ("os.version", "6.1.0"),
    ("line.separator", "\n"),
    ("file.separator", "/"),
    ("path.separator", ":"),
    ("native.encoding", "UTF-8"),
    ("sun.jnu.encoding", "UTF-8"),
    ("stdin.encoding", "UTF-8"),
    ("stdout.encoding", "UTF-8"),
    ("stderr.encoding", "UTF-8"),
    ("sun.arch.data.model", "64"),
    ("sun.cpu.endian", "little"),
    ("sun.io.unicode.encoding", "UnicodeLittle"),
    ("sun.java.launcher", "SUN_STANDARD"),
];

pub(super) fn register(natives: &mut Registry) {
    natives.class("java/lang/System");
    natives.add("setIn0", |vm, stream: Ref| {
        set_stream(vm, "in", "Ljava/io/InputStream;", stream)
    });
    natives.add("setOut0", |vm, stream: Ref| {
        set_stream(vm, "out", "Ljava/io/PrintStream;", stream)
    });
    natives.add("setErr0", |vm, stream: Ref| {
        set_stream(vm, "err", "Ljava/io/PrintStream;", stream)
    });
    natives.add("currentTimeMillis", |vm, ()| {
        Ok(vm.read_clock().div_euclid(1_000_000))
    });
    natives.add("nanoTime", |vm, ()| Ok(vm.read_clock()));
    natives.add("identityHashCode", |vm, object: Ref| {
        Ok(vm.identity_hash(object))
    });
    natives.add("mapLibraryName", |vm, name: Ref| {
        vm.new_string(&format!("lib{}.so", vm.text(name)?))
    });
    natives.add("arraycopy", copy_array);

    natives.class("jdk/internal/util/SystemProps$Raw");
    natives.add("vmProperties", properties);
    natives.add("platformProperties", |vm, ()| {
        vm.new_references("java/lang/String", &[Ref::NULL; PLATFORM_PROPERTIES])
    });

    natives.class("java/lang/ProcessEnvironment");
    natives.add("environ", |vm, ()| {
        let texts = vm
            .options
            .environment
            .clone()
            .into_iter()
            .flat_map(<[String; 2]>::from);
        let arrays = texts
            .map(|text| vm.new_bytes(text.as_bytes()))
            .collect::<Flow<Vec<_>>>()?;
        vm.new_references("[B", &arrays)
    });

    natives.class("java/lang/Runtime");
    natives.constant("availableProcessors", crate::natives::platform::PROCESSORS);
    natives.constant("maxMemory", MAX_HEAP_BYTES);
    natives.add("totalMemory", |vm, ()| Ok(vm.heap_capacity()));
    natives.add("freeMemory", |vm, ()| {
        Ok(vm.heap_capacity().saturating_sub(vm.heap_bytes()))
    });
    natives.add_with_frames("gc", |vm, ()| {
        vm.collect_garbage();
        // The reference handler gets its turn at once, as it would on another processor.
        vm.end_turn();
        Ok(())
    });
    // Shutdown hooks do not run, so that the host may abort the caller and go on.
    natives.class("java/lang/Shutdown");
    natives.ignore(&["logRuntimeExit", "beforeHalt"]);
    for name in ["exit", "halt"] {
        natives.add(name, |_, status: i32| {
            Err::<(), _>(Trap::Stop(Stop::Exit(status)))
        });
    }

    natives.class("jdk/internal/misc/VM");
    natives.add("getNanoTimeAdjustment", |vm, seconds: i64| {
        let adjustment = i128::from(vm.read_clock()) - i128::from(seconds) * 1_000_000_000;
        Ok(if adjustment.abs() < (1 << 32) * 1_000_000_000 {
            adjustment as i64
        } else {
            -1
        })
    });
    natives.class("java/util/TimeZone");
    natives.add("getSystemTimeZoneID", |vm, ()| vm.new_string("UTC"));
}

impl Vm {
    pub(crate) fn epoch_nanos(&self) -> i64 {
        (self.options.start_millis)
            .saturating_add(self.state.later_millis)
            .saturating_mul(1_000_000)
            .saturating_add_unsigned(self.state.clock.nanos())
    }

    fn read_clock(&mut self) -> i64 {
        self.charge_reading();
        self.epoch_nanos()
    }
}

fn set_stream(vm: &mut Vm, name: &str, descriptor: &str, stream: Ref) -> Flow<()> {
    let system = vm.library_class("java/lang/System")?;
    let address = vm.classes.resolve_field(system, name, descriptor)?.place();
    vm.arena.write(address, stream);
    Ok(())
}

/// Keys and values in turn. A later key wins.
fn properties(vm: &mut Vm, (): ()) -> Flow<Ref> {
    let class_path = vm.options.class_path.join(":");
    let direct_bytes = MAX_DIRECT_BYTES.to_string();
    let of_run = [
        ("sun.nio.MaxDirectMemorySize", &*direct_bytes),
        ("user.dir", &*vm.options.working_directory),
        ("java.class.path", &class_path),
    ];
    let chosen = vm
        .options
        .properties
        .iter()
        .map(|(key, value)| (&**key, &**value));
    let pairs = PROPERTIES.into_iter().chain(of_run).chain(chosen);
    let texts: Vec<String> = pairs
        .flat_map(<[&str; 2]>::from)
        .map(str::to_owned)
        .collect();
    vm.new_strings(&texts)
}

/// The fast path takes every copy that needs no check of its elements and does not fail.
fn copy_array(
    vm: &mut Vm,
    (source, from, target, to, count): (Ref, i32, Ref, i32, i32),
) -> Flow<()> {
    let store_error = |problem: String| {
        raise(
            "java/lang/ArrayStoreException",
            format!("arraycopy: {problem}"),
        )
    };
    let bounds_error = |problem: String| {
        raise(
            "java/lang/ArrayIndexOutOfBoundsException",
            format!("arraycopy: {problem}"),
        )
    };
    let classes = [vm.class_of(source)?, vm.class_of(target)?];
    let element = |class: &Class, role: &str| {
        let element = class.element.map(|it| vm.classes[it].clone());
        element.ok_or_else(|| {
            store_error(format!(
                "{role} type {} is not an array",
                class.dotted_name()
            ))
        })
    };
    let elements = [
        element(&classes[0], "source")?,
        element(&classes[1], "destination")?,
    ];
    let [kind, target_kind] = elements.each_ref().map(|it| match it.value_type {
        Type::Reference => "object array",
        primitive => primitive.keyword(),
    });
    if kind != target_kind {
        return Err(store_error(format!(
            "type mismatch: can not copy {kind}[] into {target_kind}[]"
        )));
    }
    for (role, array, start) in [("source", source, from), ("destination", target, to)] {
        let (length, end) = (vm.length(array), i64::from(start) + i64::from(count));
        if start < 0 {
            return Err(bounds_error(format!(
                "{role} index {start} out of bounds for {kind}[{length}]"
            )));
        } else if count < 0 {
            return Err(bounds_error(format!("length {count} is negative")));
        } else if end > i64::from(length) {
            return Err(bounds_error(format!(
                "last {role} index {end} out of bounds for {kind}[{length}]"
            )));
        }
    }
    let is_storable = |index: &i32| {
        let value: Ref = vm.element(source, (from + index) as u32);
        !classes[0].holds_references || value.is_null() || vm.is_instance(value, elements[1].id)
    };
    let storable = (0..count).take_while(is_storable).count() as u32;
    let size = classes[0].element_bytes;
    let address = |array: Ref, index: i32| {
        array
            .at(ARRAY_DATA)
            .wrapping_add((index as u32).wrapping_mul(size))
    };
    vm.arena.copy(
        address(source, from),
        address(target, to),
        storable.wrapping_mul(size),
    );
    vm.state.clock.charge(storable / 8);
    if storable == count as u32 {
        return Ok(());
    }
    let [from, to] = elements.map(|it| it.dotted_name());
    Err(store_error(format!(
        "element type mismatch: can not cast one of the elements of {from}[] to the type of the destination array, {to}"
    )))
}
