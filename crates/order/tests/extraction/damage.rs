use jarlab_order::graph::Kind::*;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;

use crate::*;

/// Writes class files that no compiler would.
#[derive(Default)]
struct Writer {
    pool: Vec<u8>,
    entries: u16,
    attributes: Vec<Vec<u8>>,
}

fn words(words: &[u16]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_be_bytes()).collect()
}

impl Writer {
    fn constant(&mut self, tag: u8, content: &[u8]) -> u16 {
        self.pool.push(tag);
        self.pool.extend(content);
        self.entries += 1;
        self.entries
    }

    fn text(&mut self, text: &str) -> u16 {
        self.constant(1, &[&words(&[text.len() as u16]), text.as_bytes()].concat())
    }

    fn class(&mut self, name: &str) -> u16 {
        let name = self.text(name);
        self.constant(7, &words(&[name]))
    }

    fn attribute(&mut self, name: &str, content: &[u8]) {
        let name = words(&[self.text(name)]);
        self.attributes
            .push([&name[..], &(content.len() as u32).to_be_bytes(), content].concat());
    }

    fn finish(mut self, name: &str, superclass: &str) -> (String, Vec<u8>) {
        let (this, parent) = (self.class(name), self.class(superclass));
        let start = words(&[0xCAFE, 0xBABE, 3, 45, self.entries + 1]);
        let middle = words(&[0x21, this, parent, 0, 0, 0, self.attributes.len() as u16]);
        (
            format!("{name}.class"),
            [start, self.pool, middle, self.attributes.concat()].concat(),
        )
    }
}

fn plain(name: &str, superclass: &str) -> (String, Vec<u8>) {
    Writer::default().finish(name, superclass)
}

fn nested(name: &str, outer: &str) -> (String, Vec<u8>) {
    let mut writer = Writer::default();
    let outer = writer.class(outer);
    writer.attribute("NestHost", &words(&[outer]));
    writer.finish(name, "java/lang/Object")
}

fn analyse(classes: impl IntoIterator<Item = (String, Vec<u8>)>) -> Analysed {
    Analysed::new(&Files(classes.into_iter().collect()), &Options::default())
}

#[test]
fn classes_that_enclose_each_other_become_one() {
    let classes = [
        nested("A", "B"),
        nested("B", "C"),
        nested("C", "A"),
        nested("D", "D"),
    ];
    assert_eq!(analyse(classes).names(), ["A", "D"]);
}

#[test]
fn a_search_through_superclasses_that_extend_each_other_ends() {
    let leaf = NEW.only(|path| path == "heirs/Leaf.class").0;
    let circle = [
        plain("heirs/Middle", "heirs/Root"),
        plain("heirs/Root", "heirs/Leaf"),
    ];
    let analysed = analyse(leaf.into_iter().chain(circle));
    assert_eq!(analysed.edge("Root", "Leaf"), Some((Inheritance, 0, 0)));
    assert_eq!(analysed.evidence("Leaf", "Middle").fields, [""; 0]);
}

#[test]
fn chains_of_20_000_classes_need_no_stack() {
    let links = || (0..20_000).map(|index| (format!("C{index}"), format!("C{}", index + 1)));
    let heirs = analyse(links().map(|(name, next)| plain(&name, &next)));
    assert_eq!(heirs.extraction.graph.edges().len(), 19_999);
    assert_eq!(
        analyse(links().map(|(name, next)| nested(&name, &next))).names(),
        ["C19999"]
    );
}

#[test]
fn deeply_nested_signatures_and_annotations_need_no_stack() {
    let mut writer = Writer::default();
    let signature = writer.text(&format!(
        "{}LB;{}",
        "La<".repeat(13_000),
        ">;".repeat(13_000)
    ));
    writer.attribute("Signature", &words(&[signature]));
    let (mark, value) = (writer.text("La;"), writer.text("LC;"));
    let arrays = b"[\0\x01".repeat(500_000);
    let annotation = [
        words(&[1, mark, 1, mark]),
        arrays,
        b"c".into(),
        words(&[value]),
    ];
    writer.attribute("RuntimeVisibleAnnotations", &annotation.concat());

    let analysed = analyse([writer.finish("A", "x"), plain("B", "x"), plain("C", "x")]);
    assert_eq!(analysed.edge("A", "B"), Some((Association, 0, 0)));
    assert_eq!(analysed.edge("A", "C"), Some((Association, 0, 0)));
}

#[test]
fn a_damaged_attribute_gives_a_warning_and_leaves_the_other_edges() {
    let mut writer = Writer::default();
    writer.attribute("RuntimeVisibleAnnotations", &words(&[9]));
    let analysed = analyse([writer.finish("A", "B"), plain("B", "x")]);
    assert_eq!(analysed.edge("A", "B"), Some((Inheritance, 0, 0)));
    assert_eq!(analysed.extraction.warnings[0].place, "A.class");
}

#[test]
fn every_truncation_of_a_class_is_reported() {
    let class = NEW.get("made/Keeper.class");
    for length in 0..class.len() {
        let analysed = analyse([("Keeper.class".to_owned(), class[..length].to_vec())]);
        assert_eq!(
            (analysed.names().len(), analysed.program.warnings().len()),
            (0, 1)
        );
    }
}

#[test]
fn corrupted_classes_keep_evidence_and_counts_in_agreement() {
    let mut random = Pcg64::seed_from_u64(3);
    let mut damaged_within = 0;
    for round in 0..400 {
        let mut classes = if round % 2 == 0 {
            NEW.clone()
        } else {
            OLD.clone()
        };
        for (_, bytes) in &mut classes.0 {
            let at = random.random_range(0..bytes.len());
            let syntax = b"L;<>[(.$)T";
            bytes[at] = [0, random.random(), bytes[at] ^ 1, syntax[at % syntax.len()]]
                [random.random_range(0..4)];
        }
        let options = if round % 4 < 2 {
            Options::default()
        } else {
            unfolded()
        };
        damaged_within += Analysed::new(&classes, &options).extraction.warnings.len();
    }
    assert!(
        damaged_within > 100,
        "too little damage got past the opening"
    );
}
