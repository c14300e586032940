//! A project's row in the browser's store. `site/browser/project-store.ts` writes it as it is.

use serde::{Deserialize, Serialize};

/// What the list shows of a project, and what its next build is recognised by.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Entry {
    pub id: String,
    /// Counts the writes. A project that was never written has 0.
    pub revision: u32,
    pub format: u32,
    pub title: String,
    /// Whether the title is the project's own, and not its application's. Its next build then keeps it.
    pub is_named: bool,
    /// What the user opened, in a few words.
    pub opened_from: String,
    /// The id of the project's earlier build.
    pub earlier: Option<String>,
    pub summary: String,
    pub fingerprint: String,
    /// The names of the chosen files and folders, without their versions.
    pub roots: Vec<String>,
    /// The roots that hold the application.
    pub application: Vec<String>,
    /// The time of the last change, in milliseconds since 1970.
    pub changed: f64,
    pub bytes: f64,
}
