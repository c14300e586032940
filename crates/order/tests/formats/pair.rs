use crate::fixtures::*;

fn rows_in_order(order: [usize; 5]) -> String {
    let rows: Vec<_> = SHEET.lines().collect();
    order.map(|index| rows[index]).join("\n")
}

#[test]
fn the_xml_gives_the_kinds_and_the_workbook_the_counts() {
    assert_is_shop(&pair(XML, SHEET));
    assert_eq!(load(&pair(XML, SHEET)).files, ["shop.txt", "shop.xlsx"]);
}

#[test]
fn names_misspelt_in_the_xml_are_joined_by_position() {
    assert_is_shop(&pair(
        &XML.replace("shop.Cart", "Kart")
            .replace("shop.Gift", "shop.Item"),
        SHEET,
    ));
}

#[test]
fn xml_as_people_save_it_gives_the_same_graph() {
    for xml in [
        format!(
            "\u{feff}  <?xml version=\"1.0\"?>\r\n- {}",
            XML.replace('\n', "\r\n")
        ),
        format!("The document tree is shown below.\n{XML}"),
        XML.replace("from>", "FROM>").replace("<to>", "<to>\n  "),
        XML.replace("inherit", "<![CDATA[in]]><!-- was: uses -->&#104;erit"),
        XML.replace("<relation><from>4</from>", "<relation from='4'>"),
        XML.replace("classes>", "unlisted>"),
    ] {
        assert_is_shop(&pair(&xml, SHEET));
    }
}

#[test]
fn a_sheet_as_people_save_it_gives_the_same_graph() {
    let reversed: Vec<_> = SHEET
        .lines()
        .map(|row| row.rsplit('|').collect::<Vec<_>>().join("|"))
        .collect();
    for sheet in [
        format!("Shop, counted in May\n\n{}", SHEET.replace('\n', "\n \n|"))
            .replace("\nName", "\n|Name"),
        SHEET.replace("Name|attrDeps|methodDeps", "NAME | Attr Deps | METHODDEPS"),
        SHEET.replace("Name|attrDeps|methodDeps", "Name|attrDeps|Calls"),
        SHEET.replace("Name|attrDeps|methodDeps", "Klasse|Attribute|Methoden"),
        SHEET
            .replace("\"shop.Cart\":", " “SHOP.CART” : ")
            .replace("null", "{}"),
        reversed.join("\n"),
        format!("Notes\x0cId|Name\n1|shop.Till\x0cName|attrDeps\x0c{SHEET}"),
    ] {
        assert_is_shop(&pair(XML, &sheet));
    }
}

#[test]
fn the_sheet_may_be_saved_as_csv() {
    assert_is_shop(&[
        file("shop.txt", XML),
        file("shop.csv", SHEET.replace('|', ";")),
    ]);
}

#[test]
fn sorted_rows_are_matched_by_name_or_refused_but_never_misread() {
    let sorted = rows_in_order([0, 2, 4, 3, 1]);
    let loaded = load(&pair(XML, &sorted));
    assert_eq!(loaded.graph, shop());
    assert!(loaded.warnings[0].to_string().contains("matched by name"));
    assert_refused(
        &pair(&XML.replace("shop.Gift", "Present"), &sorted),
        "shop.xlsx, cell A2: “shop.Cart” is at another position in shop.txt",
    );
}

#[test]
fn a_count_without_a_relation_is_pointed_out() {
    let loaded = load(&pair(XML, &SHEET.replace("null", "{shop.Till:5}")));
    assert_eq!(loaded.graph, shop());
    let warning = loaded.warnings[0].to_string();
    assert!(
        warning.starts_with(
            "shop.xlsx, cell B4: A count from “shop.Item” to “shop.Till” was left out"
        )
    );
}

#[test]
fn half_a_pair_asks_for_the_other_half() {
    let files = pair(XML, SHEET);
    assert_refused(&files[..1], "shop.txt: This XML is half of a pair");
    assert_refused(&files[1..], "shop.xlsx: This table is half of a pair");
}

#[test]
fn a_sheet_without_one_of_its_columns_is_named() {
    for (dropped, column) in ["Name", "attrDeps", "methodDeps"].into_iter().enumerate() {
        let rows = SHEET.lines().map(|row| {
            let mut cells: Vec<_> = row.split('|').collect();
            cells.remove(dropped);
            cells.join("|") + "\n"
        });
        assert_refused(
            &pair(XML, &rows.collect::<String>()),
            &format!("shop.xlsx: The table has no column {column}"),
        );
    }
}

#[test]
fn each_mistake_in_the_xml_is_named_with_its_line() {
    for (right, wrong, message) in [
        (
            "<to>4",
            "<to>5",
            "shop.txt, line 12: There is no class 5: the 4 classes are numbered from 1",
        ),
        (
            "<from>4",
            "<from>0",
            "shop.txt, line 13: There is no class 0",
        ),
        (
            "inherit",
            "friend",
            "shop.txt, line 13: “friend” is not a kind",
        ),
        (
            "<to>4</to>",
            "",
            "shop.txt, line 12: A relation needs exactly one <to>",
        ),
        (
            "4</to>",
            "4</from>",
            "shop.txt, line 12: This is not well-formed XML",
        ),
        (
            "\n  </relations>\n</org>",
            "",
            "shop.txt, line 13: The file ends before",
        ),
        (
            "</classes>",
            "<class>X</class></classes>",
            "shop.xlsx: There are 4 classes here, but 5 in shop.txt",
        ),
    ] {
        assert_refused(&pair(&XML.replace(right, wrong), SHEET), message);
    }
}

#[test]
fn each_mistake_in_the_sheet_is_named_with_its_cell() {
    for (right, wrong, message) in [
        (
            "shop.Gift:1",
            "Gift:1",
            "shop.xlsx, cell C3: There is no class “Gift”",
        ),
        (
            "shop.Gift:2",
            "shop.Gift:-2",
            "shop.xlsx, cell B3: The count “-2” is negative",
        ),
        (
            "shop.Gift:2",
            "shop.Item:3",
            "shop.xlsx, cell B3: “shop.Item” has two different counts",
        ),
        (
            "null",
            "many",
            "shop.xlsx, cell B4: “many” is not a list of counts",
        ),
        (
            "null",
            "{methodDeps:{}}",
            "shop.xlsx, cell B4: “{methodDeps:{}}” is not a list of counts",
        ),
        (
            "shop.Gift||",
            "shop.Item||",
            "shop.xlsx, cell A5: The class “shop.Item” is listed twice",
        ),
        (
            "shop.Gift||",
            "||",
            "shop.xlsx, cell A5: A class has no name",
        ),
    ] {
        assert_refused(&pair(XML, &SHEET.replace(right, wrong)), message);
    }
}
