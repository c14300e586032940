//! Each build starts javac anew, which takes seconds. So one project shows several things.

mod building;
mod modules;
mod planning;
mod platforms;
mod processors;
mod stale_classes;

use jarlab_fixtures::{Files, runtime_pack};
use jarlab_javac::{Build, BuildEvent, Built, Plan, Report};
use jarlab_jvm::Packs;
use jarlab_program::{InputFile, PartId, Program, Role};

fn inputs(files: &Files) -> Vec<InputFile> {
    let input = |(path, bytes): &(String, Vec<u8>)| InputFile::new(path.clone(), bytes.clone());
    files.0.iter().map(input).collect()
}

fn open(files: &Files) -> Program {
    Program::open(&inputs(files)).unwrap()
}

fn files(entries: &[(&str, &str)]) -> Files {
    entries
        .iter()
        .fold(Files::new(), |all, (path, text)| all.with(path, text))
}

/// The project as it then opens, if it does.
fn build(files: &Files) -> (Option<Program>, Report) {
    build_inputs(inputs(files))
}

fn build_inputs(mut all: Vec<InputFile>) -> (Option<Program>, Report) {
    let program = Program::open(&all).unwrap();
    let plan = Plan::of(&program).expect("something to compile");
    let mut build = Build::new(program, plan, Packs::default());
    loop {
        match build.advance().unwrap() {
            BuildEvent::Progress(done, total) => assert!(done <= total),
            BuildEvent::NeedsPacks(packs) => packs
                .iter()
                .for_each(|it| build.supply(it, runtime_pack(it).into())),
            BuildEvent::Done(Built::Refused(report)) => return (None, report),
            BuildEvent::Done(Built::Overlay(path, bytes, report)) => {
                all.extend(inputs(&Files::new().with(&path, bytes)));
                return (Some(Program::open(&all).unwrap()), report);
            }
        }
    }
}

fn classes(program: &Program, role: Role) -> Vec<&str> {
    let parts = (0..)
        .map(PartId)
        .zip(program.parts())
        .filter(|it| it.1.role == role);
    let mut names: Vec<_> = parts
        .flat_map(|it| program.classes_of(it.0))
        .map(|it| it.name())
        .collect();
    names.sort_unstable();
    names
}
