//! The virtual machine, on the programs in `tests/fixtures/vm`.

mod access;
mod as_on_hotspot;
mod damage;
mod determinism;
mod heaps;
mod network;
mod runaways;
mod stops;
mod timing;

use std::sync::LazyLock;

use bytes::Bytes;
use jarlab_fixtures::{Files, runtime_pack};
use jarlab_jvm::{Allowance, CORE_PACK, Checkpoint, Options, Stop, Vm};
use jarlab_program::StoredFile;

/// Far more than any fixture needs, so that one that hangs fails.
const BUDGET: u64 = 300_000_000;

/// Too short to print more than the machine keeps.
const SLICE: u64 = 100_000;

const PROPERTIES: [(&str, &str); 3] = [
    ("user.language", "en"),
    ("user.country", "US"),
    ("user.timezone", "UTC"),
];

static CLASSES: LazyLock<Files> =
    LazyLock::new(|| Files::fixture("vm").compile(&["-g", "-parameters"]));

static CORE: LazyLock<Bytes> = LazyLock::new(|| runtime_pack(CORE_PACK).into());

/// What a stretch of running came to.
#[derive(Debug, PartialEq)]
struct Run {
    stop: Stop,
    output: String,
    steps: u64,
}

fn start(main_class: &str, seed: u64) -> Vm {
    start_with(main_class, &[], seed)
}

fn start_with(main_class: &str, arguments: &[&str], seed: u64) -> Vm {
    start_from(options(main_class, arguments, seed))
}

fn options(main_class: &str, arguments: &[&str], seed: u64) -> Options {
    Options {
        main_class: main_class.to_owned(),
        arguments: arguments.iter().map(ToString::to_string).collect(),
        class_path: vec!["/classes".to_owned()],
        properties: PROPERTIES
            .map(|(key, value)| (key.to_owned(), value.to_owned()))
            .into(),
        seed,
        passing_calls: vec!["passed".to_owned()],
        ..Options::default()
    }
}

fn start_from(options: Options) -> Vm {
    let mut vm = Vm::new(&CORE, options).unwrap();
    for (path, bytes) in &CLASSES.0 {
        let file = StoredFile::new(path, bytes.clone().into());
        vm.mount(&format!("/classes/{path}"), file);
    }
    vm.set_budget(BUDGET);
    vm
}

fn run_in_slices(vm: &mut Vm, slice: u64) -> Run {
    let (before, mut output) = (vm.steps(), String::new());
    loop {
        let stop = vm.run(slice);
        output += &vm.take_output();
        match stop {
            Stop::Paused => {}
            Stop::NeedsPack(name) => vm.supply_pack(&name, &runtime_pack(&name).into()).unwrap(),
            stop => {
                return Run {
                    stop,
                    output,
                    steps: vm.steps() - before,
                };
            }
        }
    }
}

fn run(vm: &mut Vm) -> Run {
    run_in_slices(vm, SLICE)
}

/// A program that has run up to its question to the host, and can go on from there again and again.
struct Prepared {
    vm: Vm,
    checkpoint: Checkpoint,
}

impl Prepared {
    fn new(main_class: &str) -> Prepared {
        Prepared::of(start(main_class, 0))
    }

    fn of(mut vm: Vm) -> Prepared {
        let Run { stop, output, .. } = run(&mut vm);
        let last_lines: Vec<_> = output.lines().rev().take(20).collect();
        assert_eq!(stop, host_call("checkpoint"), "{last_lines:#?}");
        vm.collect_garbage();
        let checkpoint = vm.checkpoint();
        Prepared { vm, checkpoint }
    }

    fn answer(&mut self, reply: &[&str], budget: u64) -> Run {
        self.answer_within(reply, Allowance::of_steps(budget))
    }

    fn answer_within(&mut self, reply: &[&str], allowance: Allowance) -> Run {
        self.vm.roll_back(&self.checkpoint);
        self.vm
            .reply(reply.iter().map(ToString::to_string).collect());
        self.vm.allow(allowance);
        run(&mut self.vm)
    }
}

fn host_call(word: &str) -> Stop {
    Stop::HostCall(vec![word.to_owned()])
}
