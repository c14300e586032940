//! An input is opened once, and what is kept of that never changes a result.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use jarlab_program::{Listing, PartId};

use crate::*;

fn bundle() -> InputFile {
    InputFile::new("a.zip", file("shop.jar", shop().zip()).zip())
}

/// How often the inner archive was inflated, how often it was listed, and how often a class of it was inflated.
/// Each time gives another address, while all the programs are in memory.
fn openings(programs: &[Program]) -> [usize; 3] {
    let addresses = |program: &Program| {
        let class = program.application_class(0);
        [
            program.archive("a.zip!/shop.jar").unwrap().as_ptr(),
            class.file().path().as_ptr(),
            class.read().unwrap().as_ptr(),
        ]
    };
    [0, 1, 2].map(|at| BTreeSet::from_iter(programs.iter().map(|it| addresses(it)[at])).len())
}

#[test]
fn clones_of_a_file_are_opened_once_for_all_threads_and_sets() {
    let bundle = bundle();
    let tests = InputFile::new("tests.jar", shop_tests().zip());
    let stated = InputFile {
        role: Some(Role::Application),
        modified: Some(5),
        ..bundle.clone()
    };
    let sets = [
        vec![bundle.clone()],
        vec![tests, bundle.clone()],
        vec![stated],
    ];
    let threads = sets.map(|set| thread::spawn(move || Program::open(&set).unwrap()));
    assert_eq!(openings(&threads.map(|it| it.join().unwrap())), [1; 3]);

    let apart = |_| {
        let listing = Listing::default();
        Program::open(&[InputFile {
            listing,
            ..bundle.clone()
        }])
        .unwrap()
    };
    assert_eq!(openings(&[(); 3].map(apart)), [3; 3]);
}

#[test]
fn a_listing_follows_another_path_role_time_or_content() {
    let jar = InputFile::new("shop.jar", shop().with("shop/Bad.class", "no class").zip());
    let changes: [fn(&mut InputFile); 5] = [
        |_| {},
        |file| file.path = "dist/other.jar".to_owned(),
        |file| file.role = Some(Role::Tests),
        |file| file.modified = Some(9000),
        |file| file.bytes = classes(&["billing/"]).zip().into(),
    ];
    let found = |file: InputFile| {
        let source = InputFile {
            modified: Some(1),
            ..InputFile::new("A.java", "")
        };
        let program = Program::open(&[file, source]).unwrap();
        let (class, source) = (&program.classes_of(PartId(0)), program.sources().next());
        let class = program.application_classes().chain(*class).next();
        let age = class.and_then(|it| program.timeline().order(&it.file(), &source?));
        let place = class.map(|it| it.place());
        (parts(&program), program.warnings().to_vec(), place, age)
    };
    for change in changes.iter().chain(&changes) {
        let mut file = jar.clone();
        change(&mut file);
        let fresh = InputFile {
            listing: Listing::default(),
            ..file.clone()
        };
        assert_eq!(found(file), found(fresh));
    }
}

#[test]
fn a_value_is_derived_once_for_the_same_files_and_roles() {
    static CALLS: AtomicUsize = AtomicUsize::new(0);
    let derived = |program: &Program| {
        program.derived(|program| {
            CALLS.fetch_add(1, Ordering::Relaxed);
            parts(program)
        })
    };
    let files = [bundle(), InputFile::new("tests.jar", shop_tests().zip())];
    let first = derived(&Program::open(&files).unwrap());
    let mut again = Program::open(&files.clone()).unwrap();
    assert!(Arc::ptr_eq(&first, &derived(&again)));
    assert_eq!(CALLS.load(Ordering::Relaxed), 1);

    again.set_role(PartId(0), Role::Library);
    assert_eq!(*derived(&again), parts(&again));
    let fewer = Program::open(&files[..1]).unwrap();
    assert_eq!(*derived(&fewer), parts(&fewer));
    assert_eq!(CALLS.load(Ordering::Relaxed), 3);
}
