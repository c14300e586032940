//! Takes up edited test classes without starting Java again.

use jarlab_program::{Role, StoredFile};

use super::Runner;
use crate::{Suite, configures_junit};

impl Runner {
    /// `suite` differs from the runner's in its tests' class files alone. Abandons the class that is under way.
    pub fn renew(&mut self, suite: Suite) {
        let earlier = std::mem::replace(&mut self.suite, suite);
        self.names = self.suite.names();
        self.job = None;
        self.events.clear();
        // The checkpoint holds no class of the tests, unless JUnit or Mockito was told to load one as it started.
        let mut paths = earlier.deployment.files.iter().map(|it| &it.0);
        let is_reusable = earlier.modules == self.suite.modules
            && !paths.any(|path| {
                configures_junit(path) && (path.contains("junit") || path.contains("testng"))
                    || configures_mockito(path)
            });
        match self.machine.as_mut().filter(|_| is_reusable) {
            Some(machine) => {
                test_class_files(&earlier).for_each(|(path, _)| machine.vm.unmount(path));
                for (path, file) in test_class_files(&self.suite) {
                    machine.vm.mount(path, file.clone());
                }
            }
            None => self.drop_machine(),
        }
    }
}

fn configures_mockito(path: &str) -> bool {
    path.contains("/mockito-extensions/") || path.contains("/org/mockito/configuration/")
}

fn test_class_files(suite: &Suite) -> impl Iterator<Item = &(String, StoredFile)> {
    let deployment = &suite.deployment;
    deployment.files.iter().filter(|(path, _)| {
        let mut entries = deployment.entries.iter();
        path.ends_with(".class")
            && entries.any(|it| it.role == Role::Tests && path.starts_with(&it.path))
    })
}
