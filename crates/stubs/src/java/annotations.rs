//! Writes constants, and what an annotation type needs of annotations (JVMS 4.7.16): its defaults and where it applies.

use bytes::Buf;
use jarlab_program::bytecode::{Constant, MemberDefinition, Pool, Type};
use jarlab_suggestion::java_literals::{decimal, string, whole};

use super::names::{Names, as_identifier};
use super::signatures::type_of;
use crate::classes::Class;

const KEPT: [&str; 4] = [
    "Ljava/lang/annotation/Inherited;",
    "Ljava/lang/annotation/Repeatable;",
    "Ljava/lang/annotation/Retention;",
    "Ljava/lang/annotation/Target;",
];
const DEEPEST: usize = 16;

pub fn literal(constant: &Constant, descriptor: &str, pool: &Pool) -> Option<String> {
    let kind = Type::of(descriptor);
    Some(match constant {
        Constant::Int(value) => whole(kind, (*value).into()),
        Constant::Long(value) => whole(kind, *value),
        Constant::Float(value) => decimal(kind, (*value).into()),
        Constant::Double(value) => decimal(kind, *value),
        Constant::String(index) => string(&pool.text(*index).ok()?),
        _ => return None,
    })
}

/// Each on a line of its own.
pub fn meta_annotations(class: &Class, names: &mut Names) -> Option<String> {
    let mut values = Values {
        rest: class
            .definition
            .attributes
            .get("RuntimeVisibleAnnotations")?,
        pool: &class.definition.pool,
    };
    let mut lines = String::new();
    for _ in 0..values.word()? {
        let descriptor = values.pool.text(values.clone().word()?).ok()?;
        match KEPT.contains(&&*descriptor) {
            true => lines += &format!("{}\n", values.annotation(names, 0)?),
            false => _ = values.annotation(&mut names.clone(), 0)?,
        }
    }
    Some(lines)
}

pub fn default_of(class: &Class, element: &MemberDefinition, names: &mut Names) -> Option<String> {
    let mut values = Values {
        rest: element.attributes.get("AnnotationDefault")?,
        pool: &class.definition.pool,
    };
    values.value(names, 0)
}

#[derive(Clone)]
struct Values<'a> {
    rest: &'a [u8],
    pool: &'a Pool,
}

impl Values<'_> {
    fn annotation(&mut self, names: &mut Names, depth: usize) -> Option<String> {
        let (name, mut pairs) = (type_of(&self.text()?, names), Vec::new());
        for _ in 0..self.word()? {
            let element = as_identifier(&self.text()?);
            pairs.push(format!("{element} = {}", self.value(names, depth + 1)?));
        }
        Some(match &pairs[..] {
            [] => format!("@{name}"),
            [only] => format!("@{name}({})", only.strip_prefix("value = ").unwrap_or(only)),
            _ => format!("@{name}({})", pairs.join(", ")),
        })
    }

    fn value(&mut self, names: &mut Names, depth: usize) -> Option<String> {
        Some(
            match self.rest.try_get_u8().ok().filter(|_| depth < DEEPEST)? {
                b's' => string(&self.text()?),
                b'c' => type_of(&self.text()?, names) + ".class",
                b'e' => format!(
                    "{}.{}",
                    type_of(&self.text()?, names),
                    as_identifier(&self.text()?)
                ),
                b'@' => self.annotation(names, depth)?,
                b'[' => {
                    let elements = (0..self.word()?).map(|_| self.value(names, depth + 1));
                    format!("{{{}}}", elements.collect::<Option<Vec<_>>>()?.join(", "))
                }
                tag => literal(
                    self.pool.get(self.word()?),
                    &char::from(tag).to_string(),
                    self.pool,
                )?,
            },
        )
    }

    fn text(&mut self) -> Option<String> {
        Some(self.pool.text(self.word()?).ok()?.to_string())
    }

    fn word(&mut self) -> Option<u16> {
        self.rest.try_get_u16().ok()
    }
}
