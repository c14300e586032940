//! Nothing that a command prints may depend on whether code is interpreted or compiled.

mod support;

use jarlab_fixtures::{Files, bundled_jars};
use serde_json::Value;

#[test]
fn compiled_code_gives_the_interpreters_steps_profiles_and_verdicts() {
    let sources = Files::fixture("hot").with_tree("", &bundled_jars(&["junit5", "runner"]));
    let folder = Files::new()
        .with("hot.jar", sources.compile(&["-g"]).zip())
        .write();
    for command in ["test", "mutate"] {
        let [interpreted, compiled] = ["never", "hot"].map(|tier| {
            let mut jarlab = support::command();
            jarlab.current_dir(&folder).env("JARLAB_COMPILER", tier);
            let run = jarlab
                .args([command, "hot.jar", "--json", "--jobs", "1"])
                .output()
                .unwrap();
            assert!(run.status.success(), "{run:?}");
            serde_json::from_slice::<Value>(&run.stdout).unwrap()
        });
        assert_eq!(interpreted["tests"][0]["outcome"], "passed");
        assert_eq!(interpreted, compiled);
    }
}
