//! The functions of Groovy, Kotlin and Java that scripts use on plain values.

use std::collections::BTreeMap;

use jarlab_program::JAVA_RELEASE;
use jarlab_program::names::{folder_of, last_name};

use super::operators::{contains, operate, verdict};
use super::{Access, Evaluator, MAX_WEIGHT};
use crate::gradle::model::capitalised;
use crate::gradle::value::{Frame, Value};
use crate::options::parse_level;

/// These change the list or the map that they are called on.
pub(super) const CHANGING: [&str; 6] = ["add", "addAll", "put", "putAll", "remove", "removeAll"];
/// Methods that give the same value in another form. A provider counts as its value, and as null if it has none.
const CONVERSIONS: [&str; 25] = [
    "absoluteFile",
    "absolutePath",
    "asFile",
    "asInt",
    "asProvider",
    "canonicalPath",
    "flatten",
    "forUseAtConfigurationTime",
    "get",
    "majorVersion",
    "orNull",
    "path",
    "requiredVersion",
    "toArray",
    "toFile",
    "toInt",
    "toInteger",
    "toList",
    "toMap",
    "toMutableList",
    "toPath",
    "toSet",
    "toString",
    "toTypedArray",
    "unique",
];

/// Whether the value holds parts of Gradle's model, to each of which a call is spread.
pub(super) fn has_objects(value: &Value) -> bool {
    matches!(value, Value::List(items) if items.iter().any(|it| it.object().is_some_and(|it| !it.path.is_empty())))
}

/// A list or a map after a call that is [`CHANGING`].
pub(super) fn changed(owner: Value, access: Access) -> Value {
    match (access.name, access.arguments) {
        ("put", [key, value]) => operate(owner, "+", Value::entry(&key.spelling(), value.clone())),
        ("putAll", [more]) => operate(owner, "+", more.clone()),
        ("add" | "addAll", more) => operate(owner, "+", Value::List(more.to_vec())),
        (_, gone) => operate(owner, "-", Value::List(gone.to_vec())),
    }
}

/// The tests' machine is a Linux with the newest Java. Other standard properties depend on the user's machine.
fn system_property(name: &str) -> Option<Value> {
    match name {
        "os.name" => Some("Linux".into()),
        "java.version" | "java.specification.version" => {
            Some(Value::Text(JAVA_RELEASE.to_string()))
        }
        "file.separator" => Some("/".into()),
        _ => ["java.", "os.", "user.", "file.", "line.", "path."]
            .iter()
            .any(|it| name.starts_with(it))
            .then_some(Value::Unknown),
    }
}

/// A function without a receiver.
pub(super) fn function(access: Access) -> Option<Value> {
    let first = || access.argument(0).clone();
    Some(match access.name {
        "true" | "false" => Value::Bool(access.name == "true"),
        "null" => Value::Null,
        // A static import from `JavaVersion`.
        name if name.starts_with("VERSION_") => Value::Text(parse_level(name)?.to_string()),
        _ if !access.is_call => return None,
        "listOf" | "setOf" | "arrayOf" | "mutableListOf" | "mutableSetOf" | "arrayListOf"
        | "emptyList" | "emptySet" | "ArrayList" => Value::List(access.arguments.to_vec()),
        "mapOf" | "mutableMapOf" | "hashMapOf" | "emptyMap" | "HashMap" => {
            let entries = access.arguments.iter().map(|it| {
                if let Value::Map(entries) = it {
                    Some(entries.clone())
                } else {
                    None
                }
            });
            entries
                .collect::<Option<Vec<_>>>()
                .map_or(Value::Unknown, |it| {
                    Value::Map(it.into_iter().flatten().collect())
                })
        }
        "platform" | "enforcedPlatform" | "testFixtures" => Value::entry(access.name, first()),
        "Action" | "closureOf" | "delegateClosureOf" => first(),
        "File" => match access.arguments {
            [parent, child] => Value::Text(format!("{}/{}", parent.spelling(), child.spelling())),
            _ => first(),
        },
        "println" | "print" | "printf" | "require" | "error" => Value::Unknown,
        _ => return None,
    })
}

/// A static member of a class, by the class's simple name.
pub(super) fn static_member(class: &str, access: Access) -> Option<Value> {
    Some(match (class, access.name) {
        ("System", "env" | "getenv" | "properties") if access.arguments.is_empty() => {
            Value::Map(BTreeMap::new())
        }
        ("System", "getenv") | ("providers", "environmentVariable") => Value::Null,
        ("System", "getProperty") | ("providers", "systemProperty") => {
            system_property(access.text()?)
                .unwrap_or_else(|| access.arguments.get(1).cloned().unwrap_or(Value::Null))
        }
        ("Boolean", "getBoolean") => Value::Bool(false),
        ("Boolean", "valueOf" | "parseBoolean") => {
            verdict(access.argument(0).equals(&"true".into()))
        }
        ("JavaVersion", "current") => Value::Text(JAVA_RELEASE.to_string()),
        ("JavaVersion", name) if name.starts_with("VERSION_") => {
            Value::Text(parse_level(name)?.to_string())
        }
        ("JavaVersion", "toVersion")
        | ("JavaLanguageVersion", "of")
        | ("Integer" | "String", "valueOf" | "parseInt") => access.argument(0).clone(),
        ("File", "separator") => "/".into(),
        ("Arrays", "asList") | ("List" | "Set", "of") => Value::List(access.arguments.to_vec()),
        ("SourceSet", "MAIN_SOURCE_SET_NAME") => "main".into(),
        ("SourceSet", "TEST_SOURCE_SET_NAME") | ("JavaPlugin", "TEST_TASK_NAME") => "test".into(),
        ("JavaBasePlugin" | "LifecycleBasePlugin", "CHECK_TASK_NAME") => "check".into(),
        ("SpringBootPlugin", "BOM_COORDINATES") => {
            "org.springframework.boot:spring-boot-dependencies".into()
        }
        ("StandardCharsets", name) => Value::Text(name.replace('_', "-")),
        _ => return None,
    })
}

fn of_text(text: &str, access: Access) -> Option<Value> {
    let is_at_least = |release: u32| Some(Value::Bool(parse_level(text)? >= release));
    Some(match access.name {
        "trim" => text.trim().into(),
        "toLowerCase" | "lowercase" => Value::Text(text.to_lowercase()),
        "toUpperCase" | "uppercase" => Value::Text(text.to_uppercase()),
        "capitalize" | "capitalized" => Value::Text(capitalised(text)),
        "toBoolean" => Value::Bool(text.eq_ignore_ascii_case("true")),
        "startsWith" => Value::Bool(text.starts_with(access.text()?)),
        "endsWith" => Value::Bool(text.ends_with(access.text()?)),
        "removePrefix" => text.strip_prefix(access.text()?).unwrap_or(text).into(),
        "replace" => {
            let new = access
                .argument(1)
                .text()
                .filter(|it| it.len() * text.len() < 16 * MAX_WEIGHT)?;
            Value::Text(text.replace(access.text()?, new))
        }
        "split" | "tokenize" => Value::List(
            text.split(access.text().filter(|it| !it.contains(['\\', '[']))?)
                .map(Value::from)
                .collect(),
        ),
        "isCompatibleWith" | "canCompileOrRun" => is_at_least(parse_level(access.text()?)?)?,
        // Of a catalog's plugin.
        "pluginId" => text.split(':').next()?.into(),
        name => is_at_least(
            name.trim_start_matches("is")
                .strip_suffix("Compatible")?
                .get("java".len()..)?
                .parse()
                .ok()?,
        )?,
    })
}

impl Evaluator<'_> {
    /// A member of anything but a part of Gradle's model.
    pub(super) fn plain_member(&mut self, frame: &Frame, owner: Value, access: Access) -> Value {
        let (first, closure) = (access.argument(0), access.closure());
        match (&owner, access.name) {
            (Value::Map(entries), name) if !access.is_call || entries.contains_key(name) => {
                let entry = entries.get(name).cloned().unwrap_or(Value::Null);
                return self.called(frame, entry, access);
            }
            (Value::Map(entries), "get" | "getAt" | "getOrDefault" | "getProperty")
                if !access.arguments.is_empty() =>
            {
                let default = || access.arguments.get(1).cloned().unwrap_or(Value::Null);
                return first.text().map_or(Value::Unknown, |key| {
                    entries
                        .get(key)
                        .cloned()
                        .or_else(|| system_property(key))
                        .unwrap_or_else(default)
                });
            }
            (Value::Text(_), "invoke") if owner.text().is_some() => {
                return self.unqualified(
                    frame,
                    Access {
                        name: &owner.spelling(),
                        ..access
                    },
                );
            }
            (Value::Closure(..), "invoke" | "call") => return self.called(frame, owner, access),
            (Value::Unknown, _) => {}
            (Value::Null, "orElse" | "getOrElse") => return first.clone(),
            (_, "orElse" | "getOrElse" | "getOrNull" | "orElseThrow") => return owner,
            (_, "isPresent" | "present") => return Value::Bool(!matches!(owner, Value::Null)),
            (_, "isEmpty" | "isNullOrEmpty" | "isBlank" | "isNullOrBlank") => {
                return verdict(owner.truth().map(|it| !it));
            }
            (_, "isNotEmpty" | "isNotBlank") => return verdict(owner.truth()),
            (_, "equals") => return verdict(owner.equals(first)),
            (Value::Null, "toBoolean") => return Value::Bool(false),
            (Value::Null, _) => return Value::Null,
            (_, "contains" | "containsKey") => return verdict(contains(&owner, first)),
            (_, "plus") => return operate(owner, "+", first.clone()),
            (_, name)
                if access.arguments.is_empty()
                    && CONVERSIONS.contains(&name)
                    && !has_projects(&owner) =>
            {
                return owner;
            }
            (Value::List(_) | Value::Map(_), _) => {
                if let Some(value) = self.of_collection(frame, &owner, access) {
                    return value;
                }
            }
            (_, "let" | "map" | "ifPresent") => return self.invoke(first, &[owner], None),
            _ => {
                if let Some(value) = self
                    .of_file(&owner, access)
                    .or_else(|| of_text(owner.text()?, access))
                {
                    return value;
                }
            }
        }
        // The closure may run any number of times.
        if let Some(closure) = closure {
            self.doubtfully(true, |it| it.invoke(closure, &[], None));
        }
        Value::Unknown
    }

    fn of_collection(&mut self, frame: &Frame, owner: &Value, access: Access) -> Option<Value> {
        let items = match owner {
            Value::Map(entries) => Vec::from_iter(
                entries
                    .iter()
                    .map(|(key, value)| vec![Value::from(key.as_str()), value.clone()]),
            ),
            Value::List(items) => items.iter().map(|it| vec![it.clone()]).collect(),
            _ => return None,
        };
        let first = access.argument(0);
        match access.name {
            "each" | "forEach" | "collect" | "map" => Some(Value::List(
                items
                    .iter()
                    .map(|it| self.invoke(first, it, None))
                    .collect(),
            )),
            "findAll" | "filter" | "filterNot" | "filterKeys" => {
                let mut kept = Vec::new();
                for item in items {
                    if self.invoke(first, &item, None).truth()? != (access.name == "filterNot") {
                        kept.push(item);
                    }
                }
                let pairs = kept
                    .into_iter()
                    .map(|mut it| (it[0].spelling(), it.pop().unwrap_or_default()));
                Some(if let Value::Map(_) = owner {
                    Value::Map(pairs.collect())
                } else {
                    Value::List(pairs.map(|it| it.1).collect())
                })
            }
            "get" | "getAt" => items
                .get(first.text()?.parse::<usize>().ok()?)?
                .last()
                .cloned(),
            "first" => items.first()?.last().cloned(),
            "last" => items.last()?.last().cloned(),
            // A file tree's patterns only narrow it.
            "include" | "exclude" | "builtBy" => Some(owner.clone()),
            _ if has_objects(owner) || has_projects(owner) => Some(Value::List(
                owner
                    .items()
                    .into_iter()
                    .map(|item| self.within_limits(|it| it.access(frame, item.clone(), access)))
                    .collect(),
            )),
            _ => None,
        }
    }

    fn of_file(&self, file: &Value, access: Access) -> Option<Value> {
        let folder = file.folder("").filter(|_| file.is_file())?;
        let (place, documents) = (folder.trim_end_matches('/'), self.files.documents);
        let is_folder =
            || documents.under(&folder).next().is_some() || self.files.sources.has_any(&folder);
        let is_file = || {
            documents.0.contains_key(place)
                || self
                    .files
                    .sources
                    .under(place)
                    .next()
                    .is_some_and(|it| it == place)
        };
        Some(match access.name {
            "dir" | "file" | "resolve" if access.is_call => {
                Value::file(&access.argument(0).folder(&folder)?)
            }
            "parent" | "parentFile" => Value::file(folder_of(place)),
            "name" => last_name(place).into(),
            "exists" => Value::Bool(is_file() || is_folder()),
            "isDirectory" | "directory" => Value::Bool(is_folder()),
            "isFile" | "file" => Value::Bool(is_file()),
            "text" | "readText" => Value::Text(documents.text(place)?.ok()?),
            _ => return None,
        })
    }
}

fn has_projects(value: &Value) -> bool {
    matches!(value, Value::List(items) if items.iter().any(|it| it.object().is_some()))
}
