//! Which methods an edit has changed. It only decides which verdicts come first.

use std::collections::{BTreeMap, BTreeSet};

use jarlab_program::bytecode::{ClassDefinition, disassemble};

/// By class and name: the code of those methods, and of the lambdas in them.
#[derive(Default)]
pub(super) struct Methods(BTreeMap<(String, String), BTreeSet<Vec<String>>>);

impl Methods {
    pub fn add(&mut self, class: &ClassDefinition) {
        for method in &class.methods {
            let Ok(Some(body)) = class.body(method) else {
                continue;
            };
            // A jump's offset moves with the size of the constant pool.
            let steady = (body.instructions.iter()).filter(|it| it.targets().next().is_none());
            let code = steady.map(|it| disassemble(it, &body, &class.pool));
            let written_in = method
                .name
                .strip_prefix("lambda$")
                .and_then(|it| it.rsplit_once('$'));
            let name = written_in.map_or(&*method.name, |it| it.0);
            let key = (class.name.to_string(), name.to_owned());
            self.0.entry(key).or_default().insert(code.collect());
        }
    }

    /// The names of those that are new or have other code.
    pub fn changed_since(&self, earlier: &Methods) -> BTreeSet<String> {
        let changed = self
            .0
            .iter()
            .filter(|&(key, code)| earlier.0.get(key) != Some(code));
        changed.map(|(key, _)| key.1.clone()).collect()
    }
}
