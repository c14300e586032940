//! For a host that runs classes of its own among the project's, and talks to them while they run.

use bytes::Bytes;
use jarlab_jvm::Contacts;
use jarlab_program::{Role, StoredFile};

use super::Runner;
use crate::TestClass;

/// The first word of a guest's message that is for the host, and not for the runner.
pub(super) const WORD: &str = "errand";

impl Runner {
    /// The index by which the class can be started. The suite gains it if need be.
    pub fn admit(&mut self, class: TestClass) -> usize {
        let classes = &mut self.suite.classes;
        let found = classes.iter().position(|it| *it == class);
        found.unwrap_or_else(|| {
            classes.push(class);
            classes.len() - 1
        })
    }

    /// Puts a class file among a module's tests, in the place of any namesake. `name` has slashes.
    pub fn add_test_class_file(&mut self, module: usize, name: &str, bytes: Bytes) {
        let (deployment, class_path) = (
            &mut self.suite.deployment,
            &self.suite.modules[module].class_path,
        );
        let is_for_tests = |folder: &&String| {
            let mut entries = deployment.entries.iter();
            entries.any(|it| it.path == **folder && it.role == Role::Tests)
        };
        let Some(folder) = class_path.iter().find(is_for_tests).or(class_path.first()) else {
            return;
        };
        let path = format!("{folder}/{name}.class");
        let file = StoredFile::new(&path, bytes);
        if let Some(machine) = &mut self.machine {
            machine.vm.unmount(&path);
            machine.vm.mount(&path, file.clone());
        }
        deployment.files.retain(|it| it.0 != path);
        deployment.files.push((path, file));
    }

    /// What the guest has said with `Host.call("errand", …)`. It needs an [answer](Runner::answer) before it goes on.
    pub fn take_message(&mut self) -> Option<Vec<String>> {
        self.job.as_mut()?.errand_message.take()
    }

    pub fn answer(&mut self, words: Vec<String>) {
        if let Some(vm) = self.vm() {
            vm.reply(words);
        }
    }

    /// `None` unless a class is under way.
    pub fn contacts(&mut self) -> Option<Contacts> {
        self.vm().map(|vm| vm.contacts())
    }

    /// Until the class ends.
    pub fn vary_surroundings(&mut self, seed: u64, later_millis: i64) {
        if let Some(vm) = self.vm() {
            vm.vary_surroundings(seed, later_millis);
        }
    }
}
