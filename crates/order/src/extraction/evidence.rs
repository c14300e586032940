//! Why an edge exists, and what its stub has to fake.

use std::collections::BTreeMap;

use jarlab_program::Program;
use jarlab_program::classfile::signature::MethodType;
use jarlab_program::classfile::{ClassFile, Member, MemberKind, Reference, text};
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::declaration::{CONSTRUCTOR, INITIALISER, is_switch_table};
use super::index::{FileId, Index};
use super::mention::{Found, How, MemberId, Subject, Used};
use super::{Extraction, java_syntax, walk};
use crate::graph::ClassId;

/// An edge's methods are `methods.len()`. Its attributes are `fields.len()`, plus the mentions
/// whose [`How::declares_attribute`].
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Evidence {
    /// The fields of `to` to fake: `int count`.
    pub fields: Vec<String>,
    /// The methods and constructors of `to` to fake: `void add(Item, int)`, `Cart(String)`.
    pub methods: Vec<String>,
    /// The most telling first.
    pub mentions: Vec<Mention>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Mention {
    pub how: How,
    /// Where in `from`: `items`, `total(int)`, `Cart.Line.price()`. None for the class's own header.
    pub member: Option<String>,
    /// Class files have lines only for code, so a field or an abstract method has none.
    pub line: Option<u32>,
    /// What is mentioned: `List<Item> items`, `Cart.add(Item, int)`.
    pub detail: String,
}

impl Extraction {
    /// Reads `from`'s class files again. Empty where there is no static edge.
    ///
    /// `program` is the one that was extracted, with the same roles.
    pub fn evidence(&self, program: &Program, from: ClassId, to: ClassId) -> Evidence {
        let names = Names {
            program,
            index: &self.index,
        };
        let mut members: BTreeMap<MemberId, (String, String)> = BTreeMap::new();
        let mut mentions = Vec::new();
        for &file in self.index.files_of(from) {
            let bytes = program
                .application_class(file.index())
                .read()
                .unwrap_or_default();
            // `extract` has warned of any damage, and counted what lies outside it.
            let _ = ClassFile::parse(&bytes).and_then(|class| {
                walk::walk(&self.index, file, &class, |found| {
                    if found.to == to {
                        mentions.push(names.mention(file, &class, found));
                        if let Some(used) = found.used {
                            members
                                .entry(used.id)
                                .or_insert_with(|| names.to_fake(used));
                        }
                    }
                })
            });
        }
        let sorted = |kind| {
            let of_kind = members.iter().filter(|(id, _)| id.kind == kind);
            let mut members: Vec<_> = of_kind.map(|(_, texts)| texts).collect();
            members.sort();
            members
                .into_iter()
                .map(|(name, type_)| format!("{type_}{name}"))
                .collect()
        };
        Evidence {
            fields: sorted(MemberKind::Field),
            methods: sorted(MemberKind::Method),
            mentions: without_echoes(mentions),
        }
    }
}

/// Sorts the mentions, and drops those that only repeat another.
fn without_echoes(mut mentions: Vec<Mention>) -> Vec<Mention> {
    mentions.sort_by_key(|mention| (mention.how, mention.line));
    let strongest = mentions.first().map(|mention| mention.how);
    let mut seen = FxHashSet::default();
    let mut places = FxHashSet::default();
    mentions.retain(|mention| {
        let new_place = places.insert(mention.member.clone());
        let adds_news = match mention.how {
            How::ConstantPool => strongest == Some(How::ConstantPool),
            // Generic signatures repeat the supertypes, and variable tables the parameters.
            How::TypeArgument | How::LocalVariable | How::UsedSignature => new_place,
            _ => true,
        };
        mention.how.declares_attribute() || (adds_news && seen.insert(mention.clone()))
    });
    mentions
}

struct Names<'n> {
    program: &'n Program,
    index: &'n Index,
}

impl Names<'_> {
    fn mention<'a>(&self, file: FileId, class: &ClassFile<'a>, found: &Found<'_, 'a>) -> Mention {
        let site = found.site;
        let nested = self.index.entry(file).folded.then(|| self.class(file));
        let member = site.member.map(|member| self.place(file, member));
        let detail = match found.subject {
            Subject::Class(file) => self.class(file),
            Subject::Type(type_) => java_syntax::type_(type_),
            Subject::Variable { name, type_ } => {
                format!("{} {}", java_syntax::type_(type_), text(name))
            }
            Subject::Member(member) => {
                let file = found
                    .used
                    .map(|used| used.id.owner)
                    .or(self.index.find(member.owner));
                let owner = file.map_or_else(
                    || java_syntax::class(&text(member.owner)),
                    |it| self.class(it),
                );
                let parameters = self.parameters(file, member);
                match member.name {
                    CONSTRUCTOR => format!("{owner}{parameters}"),
                    name => format!("{owner}.{}{parameters}", text(name)),
                }
            }
        };
        Mention {
            how: found.how,
            member: member.or(nested),
            line: site.code.and_then(|code| class.line(code, site.offset)),
            detail,
        }
    }

    /// A member of the walked class.
    fn place(&self, file: FileId, member: &Member) -> String {
        let Member {
            kind,
            name,
            descriptor,
            ..
        } = *member;
        let folded = self.index.entry(file).folded;
        let owner = if folded {
            self.class(file) + "."
        } else {
            String::new()
        };
        if let Some(rest) = text(name)
            .strip_prefix("lambda$")
            .filter(|_| member.synthetic)
        {
            return match rest.rsplit_once('$') {
                Some(("new", _)) => format!("a lambda in {}'s constructor", self.class(file)),
                Some(("static", _)) => {
                    format!("a lambda in {}'s static initialiser", self.class(file))
                }
                Some((method, _)) if method != "null" => format!("a lambda in {owner}{method}"),
                _ => format!("a lambda in {}", self.class(file)),
            };
        }
        let declaration = &self.index.entry(file).declaration;
        if declaration.holds_switch_tables || is_switch_table(name) {
            return "a switch".to_owned();
        }
        match name {
            INITIALISER => format!("{}'s static initialiser", self.class(file)),
            _ if member.synthetic => "compiler-made code".to_owned(),
            _ => self.member(
                file,
                Reference {
                    kind,
                    owner: &[],
                    name,
                    descriptor,
                },
            ),
        }
    }

    /// The member without its type, to sort by, and the type that goes before it.
    fn to_fake(&self, used: Used) -> (String, String) {
        let Reference {
            kind,
            name,
            descriptor,
            ..
        } = used.reference;
        let type_ = match kind {
            _ if name == CONSTRUCTOR => String::new(),
            MemberKind::Field => java_syntax::type_(descriptor) + " ",
            MemberKind::Method => java_syntax::type_(MethodType::parse(descriptor).result) + " ",
        };
        (self.member(used.id.owner, used.reference), type_)
    }

    /// Names the class too, where it is folded.
    fn member(&self, file: FileId, member: Reference) -> String {
        let parameters = self.parameters(Some(file), member);
        match member.name {
            CONSTRUCTOR => format!("{}{parameters}", self.class(file)),
            name if self.index.entry(file).folded => {
                format!("{}.{}{parameters}", self.class(file), text(name))
            }
            name => format!("{}{parameters}", text(name)),
        }
    }

    fn parameters(&self, file: Option<FileId>, member: Reference) -> String {
        if member.kind == MemberKind::Field {
            return String::new();
        }
        let method = MethodType::parse(member.descriptor);
        let count = method.parameters.len();
        let declaration = file.map(|file| &self.index.entry(file).declaration);
        let shown = declaration.map_or(0..count, |it| it.written_parameters(member.name, count));
        java_syntax::parameters(&method, shown)
    }

    fn class(&self, file: FileId) -> String {
        java_syntax::class(self.program.application_class(file.index()).name())
    }
}
