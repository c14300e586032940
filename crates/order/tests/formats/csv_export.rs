use crate::fixtures::*;

#[test]
fn classes_go_by_id_and_the_strongest_kind_stands() {
    let mut files = export(NAMES, KINDS, COUNTS);
    files.extend([
        file("coupling.csv", COUPLING),
        file("importance.csv", IMPORTANCE),
    ]);
    assert_is_shop(&files);
    assert_eq!(load(&files).files, ["names.csv", "kinds.csv", "counts.csv"]);
}

#[test]
fn the_counts_can_stand_in_for_the_names() {
    assert_is_shop(&export(NAMES, KINDS, COUNTS)[1..]);
}

#[test]
fn tables_as_people_save_them_give_the_same_graph() {
    let habits: [fn(&str) -> String; 12] = [
        |text| text.replace(',', ";"),
        |text| {
            text.replace(",shop.Gift:", "&")
                .replace(',', "\t")
                .replace('&', ",shop.Gift:")
        },
        |text| format!("sep=;\n{}", text.replace(',', ";")),
        |text| format!("\u{feff}{}", text.replace('\n', "\r\n")),
        |text| text.replace('\n', "\r"),
        |text| text.replace(',', " , "),
        |text| text.replace('"', ""),
        |text| text.replace('\n', ",,\n\n,,,\n"),
        |text| format!("Shop; exported in May, 2020\n\n{text}# checked\n"),
        |text| {
            text.replace("Id,Name", "ID,name")
                .replace("From,To", "FROM,to")
                .replace("As", "AS")
                .replace("null", "NULL")
        },
        |text| format!("```csv\n{text}```\n"),
        |text| format!("{text}{}", text.lines().next().unwrap()),
    ];
    for save in habits {
        assert_is_shop(&export(&save(NAMES), &save(KINDS), &save(COUNTS)));
    }
}

#[test]
fn columns_may_be_reordered_and_numbers_may_have_zero_decimals() {
    let kinds = "Note;Type;To;From\nx;3,0;2,00;3\n;1;1,0E+00;0.0\n;2;2;1\n;1;0;1\n;4;3;1\n";
    assert_is_shop(&export(NAMES, kinds, COUNTS));
}

#[test]
fn utf_16_is_read_and_other_encodings_are_named() {
    let utf_16: Vec<u8> = format!("\u{feff}{COUNTS}")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    assert_is_shop(&[file("kinds.csv", KINDS), file("counts.csv", utf_16)]);
    let latin_1 = [COUNTS.as_bytes(), b"4,shop.Caf\xe9,null,null"].concat();
    assert_refused(
        &[file("kinds.csv", KINDS), file("counts.csv", latin_1)],
        "counts.csv, line 6: This text is not UTF-8",
    );
}

#[test]
fn a_missing_table_is_asked_for() {
    let asks = ": This is part of a CSV export. Open it together with the table with the columns";
    assert_refused(
        &export(NAMES, KINDS, ""),
        &format!("kinds.csv{asks} Id, Name, Set_of_Attrdeps"),
    );
    assert_refused(
        &export(NAMES, "", COUNTS),
        &format!("counts.csv{asks} From, To and Type"),
    );
    assert_refused(&export(NAMES, "", ""), &format!("names.csv{asks}"));
    assert_refused(
        &[file("coupling.csv", COUPLING)],
        &format!("coupling.csv{asks}"),
    );
}

#[test]
fn a_missing_column_is_named() {
    assert_refused(
        &export(NAMES, &KINDS.replace("From,", "Source,"), COUNTS),
        "kinds.csv: The table has no column From",
    );
    assert_refused(
        &export(NAMES, KINDS, "Id,Name,Set_of_Attrdeps\n0,shop.Till,null\n"),
        "counts.csv: The table has no column methodDeps",
    );
}

#[test]
fn each_mistake_is_named_with_its_line() {
    for (right, wrong, message) in [
        (
            "1,3,4,Dy",
            "\r\n\r\n1,7,4,Dy",
            "kinds.csv, line 10: No class in names.csv has the id 7",
        ),
        (
            "1,3,4,Dy",
            "1,3,5,Dy",
            "kinds.csv, line 8: “5” is not a kind",
        ),
        (
            "1,3,4,Dy",
            "1,3,4,Ag",
            "kinds.csv, line 8: “4” and “Ag” are different kinds",
        ),
        (
            "1,3,4,Dy",
            "#REF!,3,4,Dy",
            "kinds.csv, line 8: The class id “#REF!” is not a whole number",
        ),
        (
            "1,3,4,Dy",
            "1",
            "kinds.csv, line 8: The class id is missing",
        ),
        (
            "1,3,4,Dy",
            "1.000,3,4,Dy",
            "kinds.csv, line 8: The class id “1.000” may have decimals or a thousands separator",
        ),
        (
            "3,shop.Gift\n",
            "2,shop.Gift\n",
            "names.csv, line 4: The id 2 is listed twice",
        ),
        (
            "3,shop.Gift\n",
            "3,shop.Item\n",
            "names.csv, line 4: The class “shop.Item” is listed twice",
        ),
        (
            "2,shop.Item,",
            "2,shop.Box,",
            "counts.csv, line 4: The class “shop.Box” is not in names.csv",
        ),
        (
            "2,shop.Item,",
            "3,shop.Item,",
            "counts.csv, line 4: The class “shop.Item” has another id",
        ),
        (
            "2,shop.Item,",
            "0,shop.Till,",
            "counts.csv, line 4: The class “shop.Till” is listed twice",
        ),
        (
            "2,shop.Item,null,null",
            "",
            "counts.csv: The class “shop.Item” has no row",
        ),
    ] {
        let [names, kinds, counts] = [NAMES, KINDS, COUNTS].map(|text| text.replace(right, wrong));
        assert_refused(&export(&names, &kinds, &counts), message);
    }
}
