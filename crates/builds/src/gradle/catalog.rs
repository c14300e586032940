//! Version catalogs.

use std::collections::BTreeMap;

use toml::de::{DeTable, DeValue};

use super::model::Setting;
use super::value::Value;

/// A version catalog's entries by their accessors, such as `junit.jupiter` and `versions.junit`.
#[derive(Default)]
pub(super) struct Catalog {
    /// A library is `group:name:version`, and a plugin `id:version`. The version may be empty.
    entries: BTreeMap<String, String>,
    bundles: BTreeMap<String, Vec<String>>,
    /// What a settings script has declared last, and may still give a version.
    latest: String,
}

fn accessor(alias: &str) -> String {
    alias.replace(['-', '_'], ".")
}

fn text_at<'a>(value: &'a DeValue, key: &str) -> Option<&'a str> {
    value.get(key)?.get_ref().as_str()
}

impl Catalog {
    pub fn get(&self, alias: &str) -> Option<Value> {
        let entry = |alias: &str| {
            self.entries
                .get(&accessor(alias))
                .map(|it| Value::from(it.as_str()))
        };
        let bundle = |members: &Vec<String>| {
            Value::List(
                members
                    .iter()
                    .map(|it| entry(it).unwrap_or_default())
                    .collect(),
            )
        };
        entry(alias).or_else(|| self.bundles.get(&accessor(alias)).map(bundle))
    }

    /// Reads a `*.versions.toml`. Returns `None` if the text is no TOML.
    pub fn read(&mut self, text: &str) -> Option<()> {
        let document = DeValue::Table(DeTable::parse(text).ok()?.into_inner());
        for section in ["versions", "libraries", "plugins", "bundles"] {
            let table = document.get(section).and_then(|it| it.get_ref().as_table());
            for (alias, value) in table.into_iter().flatten() {
                self.add(section, &accessor(alias.get_ref()), value.get_ref());
            }
        }
        Some(())
    }

    fn add(&mut self, section: &str, alias: &str, value: &DeValue) -> Option<()> {
        let version = || {
            value
                .get("version")
                .and_then(|it| self.version(it.get_ref()))
                .unwrap_or_default()
        };
        let (key, entry) = match (section, value.as_str()) {
            ("bundles", _) => {
                let members = value
                    .as_array()?
                    .iter()
                    .filter_map(|it| it.get_ref().as_str());
                self.bundles.insert(
                    format!("bundles.{alias}"),
                    members.map(str::to_owned).collect(),
                );
                return Some(());
            }
            ("libraries", Some(whole)) => (alias.to_owned(), whole.to_owned()),
            ("libraries", None) => match text_at(value, "module") {
                Some(module) => (alias.to_owned(), format!("{module}:{}", version())),
                None => (
                    alias.to_owned(),
                    format!(
                        "{}:{}:{}",
                        text_at(value, "group")?,
                        text_at(value, "name")?,
                        version()
                    ),
                ),
            },
            ("plugins", None) => (
                format!("plugins.{alias}"),
                format!("{}:{}", text_at(value, "id")?, version()),
            ),
            _ => (format!("{section}.{alias}"), self.version(value)?),
        };
        self.entries.insert(key, entry);
        Some(())
    }

    /// A strict one ends in `!!`, as in a script.
    fn version(&self, value: &DeValue) -> Option<String> {
        if let Some(name) = text_at(value, "ref") {
            return self.named_version(name);
        }
        let plain = value
            .as_str()
            .or_else(|| text_at(value, "prefer"))
            .or_else(|| text_at(value, "require"));
        plain
            .map(str::to_owned)
            .or_else(|| Some(format!("{}!!", text_at(value, "strictly")?)))
    }

    fn named_version(&self, name: &str) -> Option<String> {
        self.entries
            .get(&format!("versions.{}", accessor(name)))
            .cloned()
    }

    /// Takes a call from a settings script. `None` if it is not known.
    pub fn declare(&mut self, setting: &Setting) -> Option<()> {
        let texts = setting.texts()?;
        let (key, entry) = match (setting.path.last()?.as_str(), &texts[..]) {
            ("version", [alias, version]) => {
                (format!("versions.{}", accessor(alias)), version.clone())
            }
            ("library", [alias, coordinates @ ..]) => (accessor(alias), coordinates.join(":")),
            ("plugin", [alias, id]) => (format!("plugins.{}", accessor(alias)), id.clone()),
            ("bundle", [alias, members @ ..]) => {
                self.bundles
                    .insert(format!("bundles.{}", accessor(alias)), members.to_vec());
                return Some(());
            }
            (method @ ("version" | "versionRef"), [stated]) => {
                let version = if method == "version" {
                    stated.clone()
                } else {
                    self.named_version(stated)?
                };
                let (key, entry) = self
                    .entries
                    .remove_entry(&std::mem::take(&mut self.latest))?;
                self.entries.insert(key, format!("{entry}:{version}"));
                return Some(());
            }
            _ => return Some(()),
        };
        self.latest.clone_from(&key);
        self.entries.insert(key, entry);
        Some(())
    }
}
