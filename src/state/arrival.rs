//! What some files are to become: a project of their own, a kept one again, or its next build.

use std::collections::{BTreeSet, HashSet, VecDeque};

use jarlab_engine::is_overlay;
use jarlab_engine::keeping::{
    CHOICES, Choices, Documents, FORMAT, Likeness, carry_roles, is_renewed_by, roots_of,
};
use jarlab_web::{Dropped, Piece};
use wasm_bindgen::UnwrapThrowExt;

use super::shelf::{self, Activity, KeptProject, Listed};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Arrival {
    /// Or the next build of a kept one, if its application has the same name.
    NewProject,
    /// As a new project, and never the libraries that some sources wait for.
    Sample,
    Addition,
    /// Whatever its name.
    Separate,
}

pub(super) enum Origin {
    Dropped,
    /// From a project's file, with its documents.
    Imported(Vec<Dropped>),
    Listed(KeptProject),
    Reloaded(KeptProject, Option<Activity>),
    Rebuilt(KeptProject, Namesakes),
    Extended(KeptProject),
}

/// Dropped files, and the other kept projects that they may belong to. Only a worker can tell whether they do.
#[derive(Clone)]
pub(super) struct Namesakes {
    pub dropped: Vec<Dropped>,
    untried: VecDeque<Listed>,
}

impl Namesakes {
    /// What to try instead of a project whose files differ from these. `None` if they are its next build.
    pub fn better_than(&self, is_related: bool, fingerprint: &str) -> Option<Namesakes> {
        let mut next = self.clone();
        let twin = (next.untried.iter()).position(|it| it.fingerprint == fingerprint);
        next.untried.rotate_left(twin.unwrap_or(0));
        (twin.is_some() || !is_related).then_some(next)
    }
}

/// All that a worker needs to open a project.
pub(super) struct Attempt {
    pub files: Vec<Dropped>,
    pub choices: Choices,
    pub origin: Origin,
}

impl Attempt {
    pub async fn of(
        arrival: Arrival,
        files: Vec<Dropped>,
        open: Option<KeptProject>,
    ) -> Result<Attempt, String> {
        if files.is_empty() {
            return Err("There are no files in what you chose.".to_owned());
        }
        let roots = roots_of(paths(&files));
        let mut untried = Vec::new();
        match (arrival, open) {
            (Arrival::Addition, Some(open)) => {
                // A second folder of libraries joins the first, and one of classes replaces it.
                let loose = roots_of(paths(&files).filter(|path| !path.contains('/')));
                let application = open.entry().application;
                let mut replaced = roots;
                replaced.retain(|root| loose.contains(root) || application.contains(root));
                let files = merged(open.files(), files, &replaced);
                return Attempt::after(&open, files, Origin::Extended(open.clone())).await;
            }
            (Arrival::NewProject | Arrival::Sample, _) => {
                let likeness = |it: &Listed| Likeness::of(&roots, &it.roots, &it.application);
                untried = shelf::list().await;
                untried.retain(|it| it.format <= FORMAT && likeness(it) != Likeness::Unlike);
                untried.sort_by_key(|it| !it.is_open);
            }
            _ => {}
        }
        let namesakes = Namesakes {
            dropped: files,
            untried: untried.into(),
        };
        Ok(Attempt::among(namesakes).await)
    }

    pub fn is_new(&self) -> bool {
        matches!(
            self.origin,
            Origin::Dropped | Origin::Rebuilt(..) | Origin::Extended(_)
        )
    }

    /// With more libraries.
    pub fn with(mut self, jars: Vec<Dropped>) -> Attempt {
        let replaced = roots_of(paths(&jars).filter(|path| !path.contains('/')));
        if let Origin::Rebuilt(_, namesakes) = &mut self.origin {
            namesakes.dropped = merged(
                std::mem::take(&mut namesakes.dropped),
                jars.clone(),
                &replaced,
            );
        }
        self.files = merged(self.files, jars, &replaced);
        self
    }

    /// As the next build of the first of the namesakes that can be read, or else as a project of their own.
    pub async fn among(mut namesakes: Namesakes) -> Attempt {
        let roots = roots_of(paths(&namesakes.dropped));
        while let Some(entry) = namesakes.untried.pop_front() {
            let Ok(earlier) = shelf::load(&entry.id).await else {
                continue;
            };
            let dropped = namesakes.dropped.clone();
            let files = match Likeness::of(&roots, &entry.roots, &entry.application) {
                Likeness::Part => merged(earlier.files(), dropped, &roots),
                _ => dropped,
            };
            let origin = Origin::Rebuilt(earlier.clone(), namesakes.clone());
            if let Ok(attempt) = Attempt::after(&earlier, files, origin).await {
                return attempt;
            }
        }
        Attempt {
            files: namesakes.dropped,
            choices: Choices::default(),
            origin: Origin::Dropped,
        }
    }

    async fn after(
        earlier: &KeptProject,
        files: Vec<Dropped>,
        origin: Origin,
    ) -> Result<Attempt, String> {
        let mut choices = choices_in(&earlier.documents()).await?;
        choices.order.roles = carry_roles(&choices.order.roles, paths(&files));
        Ok(Attempt {
            files,
            choices,
            origin,
        })
    }

    pub async fn kept(
        id: String,
        origin: impl FnOnce(KeptProject) -> Origin,
    ) -> Result<Attempt, String> {
        let project = shelf::load(&id).await?;
        Ok(Attempt {
            files: project.files(),
            choices: choices_in(&project.documents()).await?,
            origin: origin(project),
        })
    }

    /// `whole` is the project's file, which a worker has taken apart.
    pub async fn imported(
        whole: Dropped,
        documents: Documents,
        pieces: Vec<(String, Piece)>,
    ) -> Result<Attempt, String> {
        let file = |(path, piece): (String, Piece)| match piece {
            Piece::Bytes(bytes) => shelf::document(&path, &bytes),
            Piece::Range(range) => Dropped {
                path,
                contents: whole
                    .contents
                    .slice_with_f64_and_f64(range.start as f64, range.end as f64)
                    .unwrap_throw(),
            },
        };
        let documents: Vec<_> = documents
            .iter()
            .map(|(name, bytes)| shelf::document(name, bytes))
            .collect();
        Ok(Attempt {
            files: pieces.into_iter().map(file).collect(),
            choices: choices_in(&documents).await?,
            origin: Origin::Imported(documents),
        })
    }
}

async fn choices_in(documents: &[Dropped]) -> Result<Choices, String> {
    let bytes = shelf::read_document(documents, CHOICES).await?;
    Choices::read(&bytes.unwrap_or_default()).map_err(|error| error.to_string())
}

pub(super) fn paths(files: &[Dropped]) -> impl Iterator<Item = &str> {
    files.iter().map(|file| file.path.as_str())
}

/// The new files of a `replaced` root take its place, since the order is that of the class path. Others go last.
/// What was made of the old files is made again.
fn merged(old: Vec<Dropped>, mut new: Vec<Dropped>, replaced: &BTreeSet<String>) -> Vec<Dropped> {
    let renewed: HashSet<_> = paths(&new).map(str::to_owned).collect();
    let (mut files, mut placed) = (Vec::new(), BTreeSet::new());
    for file in old {
        if is_renewed_by(&file.path, replaced) {
            let root = roots_of([file.path.as_str()].into_iter());
            if placed.insert(root.clone()) {
                files.extend(new.extract_if(.., |it| is_renewed_by(&it.path, &root)));
            }
        } else if !renewed.contains(&file.path) && !is_overlay(&file.path) {
            files.push(file);
        }
    }
    files.extend(new);
    files
}
