//! No script makes the reader panic, hang or overflow the stack.

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use crate::*;

/// As in the page.
const STACK_BYTES: usize = 1 << 20;

const WORDS: &str = "test tasks dependencies sourceSets configurations project subprojects allprojects ext extra plugins apply from: plugin: include \
    if else for in when switch case try catch return def val fun task class object new by as to it a b libs projects testing suites gradle \
    each findAll named register withType configure afterEvaluate add set get getAt file files exclude extendsFrom platform api expand filter \
    processResources compileJava options Test System isJava9Compatible TaskName replace split name projectDir 'a' ':a' 'o:a:1' 'build.gradle' '' \"$a.b\" \"${a}é\" 1.8 é";
const SYMBOLS: &str =
    ". . . . , = += -= << + - ! ? : ?: == && -> < > ; / /* */ // \" ' ` \\ $ @ *. ::";

fn random_script(random: &mut Pcg32, depth: usize) -> String {
    let (words, symbols) = (
        Vec::from_iter(WORDS.split(' ')),
        Vec::from_iter(SYMBOLS.split(' ')),
    );
    let mut script = String::new();
    for _ in 0..random.random_range(0..12) {
        script += words[random.random_range(0..words.len())];
        script += &match random.random_range(0..if depth < 3 { 24 } else { 17 }) {
            0..5 => ".".to_owned(),
            5..7 => " ".to_owned(),
            7..14 => "\n".to_owned(),
            // Quotes and comments are rare, since they would end most scripts early.
            14..17 => symbols[random.random_range(0..if depth == 0 { symbols.len() } else { 20 })]
                .to_owned(),
            17..20 => format!(" {{ {} }}\n", random_script(random, depth + 1)),
            20..23 => format!("({})", words[random.random_range(0..words.len())]),
            _ => format!("[{}]", random_script(random, depth + 1)),
        };
    }
    script
}

fn on_small_stack(run: impl FnOnce() + Send + 'static) {
    std::thread::Builder::new()
        .stack_size(STACK_BYTES)
        .spawn(run)
        .unwrap()
        .join()
        .unwrap();
}

#[test]
fn random_scripts_leave_the_module_in_place() {
    on_small_stack(|| {
        for seed in 0..3_000 {
            let mut random = Pcg32::seed_from_u64(seed);
            let [settings, script] = [(); 2].map(|()| random_script(&mut random, 0));
            let name = if seed % 2 == 0 {
                "build.gradle"
            } else {
                "build.gradle.kts"
            };
            let layout = layout(&[
                ("settings.gradle", &format!("include 'a'\n{settings}")),
                (name, &script),
                ("src/main/java/A.java", ""),
            ]);
            assert_eq!(layout.modules[0].folder, "p/", "{seed}");
        }
    });
}

#[test]
fn deep_long_and_endless_scripts_end_quickly() {
    on_small_stack(|| {
        for piece in [
            "(",
            "a {",
            "\"${",
            "!",
            "a ? ",
            "a = ",
            "if (a) ",
            "case a: ",
            "a.",
            "a + ",
            "a < ",
            "def f() = ",
            "if (a) b else ",
        ] {
            assert_eq!(groovy(&format!("{}a", piece.repeat(20_000))).folder, "p/");
        }
        for (opening, closing) in [
            ("(", ")"),
            ("[", "]"),
            ("a {", "}"),
            ("\"${", "}\""),
            ("if (a) { [1].each {", "}}"),
        ] {
            for depth in [30, 62, 2_000] {
                // The innermost script is parsed when the stack is already deep.
                let nested =
                    |inner| format!("{}{inner}{}", opening.repeat(depth), closing.repeat(depth));
                let module = module(&[
                    ("build.gradle", &nested("apply(from: 'a.gradle')")),
                    ("a.gradle", &nested("a")),
                ]);
                assert!(depth < 64 || module.unhonoured[0].contains("cannot be read"));
            }
        }
        for growth in [
            "a = a + a",
            "a = [a, a]",
            "a = [a]",
            "a = \"$a$a\"",
            "a = a.replace('x', a)",
            "a = [k: a]",
        ] {
            let module = groovy(&format!(
                "def a = 'xx'\n{}test {{ systemProperty 'a', a }}",
                format!("{growth}\n").repeat(200)
            ));
            assert!(
                module.test_tasks[0]
                    .properties
                    .values()
                    .all(|it| it.len() < 1 << 20)
            );
        }
        let wide = format!(
            "def l = [{}]\nl.each {{ l.each {{ l.each {{ l.each {{ }} }} }} }}",
            "1,".repeat(999)
        );
        for endless in [
            "def f() { f() }\nf()",
            "apply from: 'build.gradle'",
            "def f() { afterEvaluate { f() } }\nf()",
            &wide,
        ] {
            assert!(
                groovy(endless).unhonoured[0].contains("too many steps"),
                "{endless}"
            );
        }
    });
}
