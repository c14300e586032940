//! Profiles as CSV, out and in.

use jarlab_engine::selecting::{
    Budget, Export, Method, Profiles, SelectionSession, SelectionSettings, Status,
    open_profile_table,
};
use jarlab_engine::{Project, Settings};

use crate::{SHOP, file, open};

const PLAIN: &str = "Test,Function frequency,Branches taken,Block percentage\na.BTest#one,1200,14,12.5\na.BTest#two,3,0,0.25\n";

pub fn profiles(text: impl Into<Vec<u8>>) -> Profiles {
    open_profile_table(&[file("profiles.csv", text)])
        .unwrap()
        .unwrap()
        .profiles
}

fn refusal(text: &str) -> String {
    Project::open(&[file("p.csv", text)], Settings::default())
        .err()
        .unwrap()
        .to_string()
}

#[test]
fn a_plain_table_loads_however_a_spreadsheet_saved_it() {
    let clean = profiles(PLAIN);
    assert_eq!(
        clean.tests.iter().map(|it| it.summary).collect::<Vec<_>>(),
        [[1200.0, 14.0, 12.5], [3.0, 0.0, 0.25]]
    );
    let utf16 = format!("\u{feff}{}", PLAIN.replace(',', "\t"));
    assert_eq!(
        profiles(
            utf16
                .encode_utf16()
                .flat_map(u16::to_le_bytes)
                .collect::<Vec<_>>()
        ),
        clean
    );
    for variant in [
        "sep=;\r\nTEST NAME;function_frequency;Branches;Blocks (%)\r\na.BTest#one;1.200;14;12,5 %\r\na.BTest#two;3;0;0,25 %\r\n",
        "Our tests, March\n,,,\n,Block %,Name,Calls,Branches taken\n,12.5%,a.BTest#one,\"1,200\",14\n\n, 0.25 , a.BTest#two ,3.0,0\n,12.75,Total,1203,14\n",
        "| Test | Calls | Branches | Blocks |\n|---|---|---|---|\n| a.BTest#one | 1 200 | 14 | 12.500 |\n| a.BTest#two | 3E+00 | 0 | .25 |\n",
    ] {
        assert_eq!(profiles(variant), clean, "{variant}");
    }
}

#[test]
fn names_are_whole_and_only_the_last_rows_are_footers() {
    let names = |text: &str| -> Vec<String> {
        let tests = profiles(text).tests.into_iter();
        tests
            .map(|it| format!("{} {} {}", it.id, it.class, it.method))
            .collect()
    };
    assert_eq!(
        names("Class,Method,Calls,Branches,Blocks\na.A,t,1,1,1\na.B,t,2,2,2"),
        ["a.A#t a.A t", "a.B#t a.B t"]
    );
    assert_eq!(
        names(
            "Test,Calls,Branches,Blocks\nTotal,1,1,1\na.BTest.Adds,2,2,2\nSum,3,3,3\nAverage:,2,2,2"
        ),
        ["Total  ", "a.BTest.Adds a.BTest Adds"]
    );
}

#[test]
fn what_cannot_be_read_is_refused_with_its_place_and_cause() {
    let header = "Test,Calls,Branches,Blocks\n";
    for (rows, expected) in [
        (
            "a,\"1,200\",1,1",
            "line 2: The function frequency “1,200” may have decimals or a thousands separator",
        ),
        (
            "a,1,1,1\nb,1,,1",
            "line 3: The number of branches taken is missing",
        ),
        ("a,1,1,12,5", "line 2: This row has more cells"),
        ("a,NaN,1,1", "not a number"),
        ("a,-1,1,1", "negative"),
        ("a,1,1,140", "over 100"),
        ("a,1,1,1\na,2,2,2", "“a” is in row 2 too"),
        (",1,1,1", "name is missing"),
        ("", "no test under its headings"),
    ] {
        let message = refusal(&format!("{header}{rows}"));
        assert!(message.contains(expected), "{message}");
    }
    assert!(refusal("Test,Calls,Blocks\na,1,1").contains("no column Branches taken"));
    assert!(
        refusal("Test,Calls,Branches,Blocks,Profile\na,1,1,1,m4 b0")
            .contains("“m4” belongs to no method")
    );
}

#[test]
fn exported_profiles_come_back_the_same_with_their_rows_in_any_order() {
    let blocks: String = (0..9000).map(|block| format!(" b{block}x2")).collect();
    let original = profiles(format!(
        "Test,Calls,Branches,Blocks,Outcome,Cost,Class,Method,Profile\n=1+1,1,1,1.125,failed,7,,,m5x3{blocks} w1\n\
         a.BTest,1,0,1,set-up,0,a.BTest,,m9x0 b2\n,,,,,,app.A,\"f(int, int)\",m5\n,,,,,,app.B,g(),m9\n"
    ));
    assert_eq!(
        original
            .tests
            .iter()
            .map(|it| it.status)
            .collect::<Vec<_>>(),
        [Status::Failed, Status::SetUp]
    );
    let text = String::from_utf8(
        SelectionSession::new(original.clone())
            .export(Export::Profiles)
            .unwrap()
            .bytes,
    )
    .unwrap();
    assert!(text.contains("\n'=1+1,") && text.split(',').all(|cell| cell.len() < 32_767));
    let mut lines: Vec<_> = text.lines().collect();
    lines.swap(3, 4);
    lines[1..].rotate_left(2);
    assert_eq!(
        [profiles(text.as_str()), profiles(lines.join("\n"))],
        [original.clone(), original]
    );
}

#[test]
fn names_tell_their_class_and_method() {
    let names = [
        "a.BTest#m(int)[2]",
        "a.BTest.m",
        "a.BTest::m",
        "m(a.BTest)",
        "T1",
        "a.BTest",
    ];
    let rows: String = names.map(|name| format!("{name},1,1,1\n")).concat();
    let tests = profiles(format!("Test,Calls,Branches,Blocks\n{rows}")).tests;
    let parts: Vec<_> = tests
        .iter()
        .map(|it| format!("{} {}", it.class, it.method))
        .collect();
    assert_eq!(
        parts,
        ["a.BTest m", "a.BTest m", "a.BTest m", "a.BTest m", " ", " "]
    );
}

#[test]
fn a_plain_table_is_clustered_by_its_three_features() {
    let mut session = SelectionSession::new(profiles(PLAIN));
    let choice = session
        .select(SelectionSettings {
            budget: Budget::Count(1),
            ..SelectionSettings::default()
        })
        .unwrap();
    assert_eq!(
        (choice.settings.method, choice.summary().as_str()),
        (Method::ThreeFeatures, "1 of 2 tests (50%).")
    );
    assert!(choice.notes[0].contains("neither keep nor measure coverage"));
}

#[test]
fn a_table_opens_alone_or_beside_classes_but_not_from_within_a_project() {
    assert_eq!(
        open(file("p.csv", PLAIN))
            .analysis()
            .profile_table
            .as_deref(),
        Some("p.csv")
    );
    let beside = |path| {
        Project::open(
            &[file("shop.jar", SHOP.clone()), file(path, PLAIN)],
            Settings::default(),
        )
        .unwrap()
        .analysis()
        .profile_table
    };
    assert_eq!(
        [beside("p.csv"), beside("src/test/resources/p.csv")],
        [Some("p.csv".to_owned()), None]
    );
    let two = [
        file("p.csv", PLAIN),
        file("q.csv", PLAIN.replace("one", "three")),
    ];
    assert!(
        open_profile_table(&two)
            .err()
            .unwrap()
            .to_string()
            .contains("one at a time")
    );
}

#[test]
fn other_headings_are_read_where_they_leave_no_doubt() {
    let rows = "\na.BTest#one;1200;14;12,5\na.BTest#two;3;0;0,25";
    for headings in [
        "Test case;FF;BT;BP",
        "TC;FF;BT;BP %",
        "Testfall;Aufrufe;Zweige;Blöcke (%)",
        "Cas;Fréquence des fonctions;Branches prises;% de blocs",
        "Prueba;Llamadas;Ramas;Bloques",
        "用例;函数频率;分支数;基本块百分比",
        ";Calls;Branches;Blocks",
    ] {
        assert_eq!(
            profiles(format!("{headings}{rows}")),
            profiles(PLAIN),
            "{headings}"
        );
    }
}

#[test]
fn a_table_whose_columns_are_in_doubt_is_told_the_headings_that_it_needs() {
    for headings in [
        "",
        "Test;A;B;C\n",
        "Тест;Вызовы;Ветви;Блоки\n",
        "Test;FF;BT;X\n",
    ] {
        let message = refusal(&format!("{headings}one;1200;14;12,5\ntwo;3;0;0,25\n"));
        let needed = "Test, Function frequency, Branches taken and Block percentage";
        assert!(
            message.starts_with("p.csv") && message.contains(needed),
            "{message}"
        );
    }
    assert!(!refusal("Name,Town\nAda,London\n").contains("profiles needs"));
}
