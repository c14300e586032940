//! All that a worker needs to open a project: the files, the choices, and the kept project that they come from.

use std::collections::{BTreeSet, VecDeque};

use jarlab_engine::compiling::libraries::is_gathered;
use jarlab_engine::keeping::{
    CHOICES, Choices, Documents, FORMAT, Likeness, Relation, carry_roles, is_renewed_by,
    is_single_source, merged, root_of, roots_of,
};
use jarlab_engine::{NAMES_AS_WRITTEN, is_overlay};
use jarlab_web::{Dropped, Piece, Roles, Unpacked};
use wasm_bindgen::UnwrapThrowExt;

use super::Lab;
use super::shelf::{self, Activity, KeptProject, Listed};

/// What the user has given, without anything of a kept project.
#[derive(Clone, Default)]
pub struct Chosen {
    pub files: Vec<Dropped>,
    /// Of the parts that were left out because they did not compile.
    pub roles: Roles,
}

impl From<Vec<Dropped>> for Chosen {
    fn from(files: Vec<Dropped>) -> Chosen {
        let roles = Roles::new();
        Chosen { files, roles }
    }
}

#[derive(Clone)]
pub(super) enum Origin {
    Dropped,
    /// A project of its own, even if the same one is kept.
    Separate,
    /// From a project's file, with its documents.
    Imported(Vec<Dropped>),
    Listed(KeptProject),
    Reloaded(KeptProject, Option<Activity>),
    /// On trial: only a worker can tell whether the files are this project's, like them, or others.
    Namesake(KeptProject, Namesakes),
    /// Only the user can tell whether the files belong to one of these.
    Undecided(Vec<Listed>),
    /// Its next build.
    Rebuilt(KeptProject),
    /// With files added, removed or left out.
    Revised(KeptProject),
}

/// The kept projects that some files may belong to.
#[derive(Clone)]
pub(super) struct Namesakes {
    pub untried: VecDeque<Listed>,
    /// A sample is never the next build of anything.
    pub may_be_rebuilt: bool,
}

impl Namesakes {
    /// Whether one of them has these very files. It is then the next to be tried.
    pub fn find_twin(&mut self, fingerprint: &str) -> bool {
        let twin = (self.untried.iter()).position(|it| it.fingerprint == fingerprint);
        self.untried.rotate_left(twin.unwrap_or(0));
        twin.is_some()
    }
}

#[derive(Clone)]
pub(super) struct Attempt {
    pub files: Vec<Dropped>,
    pub choices: Choices,
    pub origin: Origin,
    pub chosen: Chosen,
    /// Whether the chosen files were taken for a kept project's without the user's word.
    pub is_guess: bool,
    /// Whether the files have the libraries that are to be had for them.
    pub is_gathered: bool,
    /// For the user, once it is open.
    pub remark: Option<String>,
}

impl Attempt {
    /// With nothing but what the user has given.
    pub fn alone(chosen: Chosen, origin: Origin) -> Attempt {
        let mut choices = Choices::default();
        choices.order.roles = chosen.roles.clone();
        Attempt {
            files: chosen.files.clone(),
            choices,
            origin,
            chosen,
            is_guess: false,
            is_gathered: false,
            remark: None,
        }
    }

    pub async fn kept(
        id: String,
        origin: impl FnOnce(KeptProject) -> Origin,
    ) -> Result<Attempt, String> {
        let project = shelf::load(&id).await?;
        Ok(Attempt {
            files: project.files(),
            choices: choices_in(&project.documents()).await?,
            ..Attempt::alone(Chosen::default(), origin(project))
        })
    }

    /// A kept project with its choices, before any of its files change.
    pub async fn revising(project: KeptProject) -> Result<Attempt, String> {
        let mut attempt = Attempt::kept(project.entry().id, Origin::Revised).await?;
        attempt.files.retain(|it| !is_overlay(&it.path));
        Ok(attempt)
    }

    /// As the next build of a kept project.
    pub async fn rebuilt(
        lab: Lab,
        earlier: KeptProject,
        chosen: Chosen,
    ) -> Result<Attempt, String> {
        let (entry, roots) = (earlier.entry(), roots_of(paths(&chosen.files)));
        let mut files = chosen.files.clone();
        if Likeness::of(&roots, &entry.roots, &entry.application) != Likeness::Whole {
            let mut kept = earlier.files();
            let is_staying_source = |path| is_single_source(path) && !is_renewed_by(path, &roots);
            if paths(&kept).any(is_staying_source) {
                let relation = lab.relate(&kept, None, &files).await?;
                kept.retain(|it| !relation.superseded.contains(&it.path));
            }
            kept.retain(|it| it.path != NAMES_AS_WRITTEN);
            files = merged(kept, files, &roots, Dropped::path);
        } else {
            files.extend(
                earlier
                    .files()
                    .into_iter()
                    .filter(|it| is_gathered(&it.path)),
            );
        }
        let mut choices = choices_in(&earlier.documents()).await?;
        choices.order.roles = carry_roles(&choices.order.roles, paths(&files));
        choices.order.roles.extend(chosen.roles.clone());
        Ok(Attempt {
            files,
            choices,
            ..Attempt::alone(chosen, Origin::Rebuilt(earlier))
        })
    }

    /// On trial with the first of the namesakes that can be read, or else as a project of their own.
    pub async fn among(lab: Lab, chosen: Chosen, mut namesakes: Namesakes) -> Attempt {
        while let Some(entry) = namesakes.untried.pop_front() {
            if let Ok(earlier) = shelf::load(&entry.id).await
                && let Ok(attempt) = Attempt::rebuilt(lab, earlier.clone(), chosen.clone()).await
            {
                return Attempt {
                    origin: Origin::Namesake(earlier, namesakes),
                    is_guess: true,
                    ..attempt
                };
            }
        }
        Attempt::alone(chosen, Origin::Dropped)
    }

    /// With those of some further files that it has a use for.
    pub fn with(mut self, mut new: Vec<Dropped>, relation: Relation) -> Result<Attempt, String> {
        new.retain(|it| !relation.unusable.contains_key(root_of(&it.path)));
        let messages = Vec::from_iter(relation.unusable.into_values()).join("\n");
        if new.is_empty() {
            return Err(messages);
        }
        self.remark = Some(messages).filter(|it| !it.is_empty());
        self.is_gathered = false;
        // A second folder of libraries joins the first, and one of the application replaces it.
        let application = self.earlier().map(|it| it.entry().application);
        let singles = roots_of(paths(&new).filter(|path| !path.contains('/')));
        let mut replaced: BTreeSet<_> = roots_of(paths(&new));
        replaced.retain(|root| {
            singles.contains(root) || application.as_ref().is_some_and(|it| it.contains(root))
        });
        let renews = paths(&self.files).any(|path| is_renewed_by(path, &replaced));
        for files in [&mut self.files, &mut self.chosen.files] {
            files.retain(|it| !(renews && relation.superseded.contains(&it.path)));
            *files = merged(std::mem::take(files), new.clone(), &replaced, Dropped::path);
        }
        self.choices.order.roles = carry_roles(&self.choices.order.roles, paths(&self.files));
        Ok(self)
    }

    /// Its one file is a whole project, which a worker has taken apart.
    pub async fn imported(self, project: Unpacked) -> Result<Attempt, String> {
        let whole = &self.files[0];
        if !matches!(self.origin, Origin::Separate)
            && let Some(twin) = kept_twin(&project).await
        {
            let remark = format!(
                "{} holds just what your project {} holds, so that is open.",
                whole.path, twin.title
            );
            return Ok(Attempt {
                chosen: self.chosen,
                is_guess: true,
                remark: Some(remark),
                ..Attempt::kept(twin.id, Origin::Listed).await?
            });
        }
        let file = |(path, modified, piece): (String, Option<i64>, Piece)| Dropped {
            modified: modified.map(|it| it as f64),
            contents: match piece {
                Piece::Bytes(bytes) => shelf::document(&path, &bytes).contents,
                Piece::Range(range) => (whole.contents)
                    .slice_with_f64_and_f64(range.start as f64, range.end as f64)
                    .unwrap_throw(),
            },
            path,
        };
        let documents: Vec<_> = (project.documents.iter())
            .map(|(name, bytes)| shelf::document(name, bytes))
            .collect();
        Ok(Attempt {
            files: project.files.into_iter().map(file).collect(),
            choices: choices_in(&documents).await?,
            ..Attempt::alone(self.chosen, Origin::Imported(documents))
        })
    }

    /// The kept project that the files are compared with.
    pub fn earlier(&self) -> Option<&KeptProject> {
        match &self.origin {
            Origin::Namesake(it, _) | Origin::Rebuilt(it) | Origin::Revised(it) => Some(it),
            _ => None,
        }
    }

    /// A kept project opens as it was kept, so only new files are compiled.
    pub fn is_new(&self) -> bool {
        self.earlier().is_some() || matches!(self.origin, Origin::Dropped | Origin::Separate)
    }
}

/// The kept project with the same files and the same documents.
async fn kept_twin(project: &Unpacked) -> Option<Listed> {
    for entry in shelf::list().await {
        if entry.format <= FORMAT
            && entry.fingerprint == project.fingerprint
            && let Ok(kept) = shelf::load(&entry.id).await
            && are_equal(&kept.documents(), &project.documents).await
        {
            return Some(entry);
        }
    }
    None
}

async fn are_equal(kept: &[Dropped], documents: &Documents) -> bool {
    for (name, bytes) in documents {
        let Ok(Some(theirs)) = shelf::read_document(kept, name).await else {
            return false;
        };
        // Opening writes the choices anew, with every setting stated.
        let is_equal = match name.as_str() {
            CHOICES => Choices::read(&theirs) == Choices::read(bytes),
            _ => theirs == *bytes,
        };
        if !is_equal {
            return false;
        }
    }
    kept.len() == documents.len()
}

async fn choices_in(documents: &[Dropped]) -> Result<Choices, String> {
    let bytes = shelf::read_document(documents, CHOICES).await?;
    Choices::read(&bytes.unwrap_or_default()).map_err(|error| error.to_string())
}

/// Whether the user has marked, edited or set anything in it.
pub(super) async fn has_own_work(project: &KeptProject) -> bool {
    let documents = project.documents();
    let choices = choices_in(&documents).await.ok();
    choices.is_none_or(|it| it.hold_own_work(paths(&documents)))
}

pub(super) fn paths(files: &[Dropped]) -> impl Iterator<Item = &str> {
    files.iter().map(Dropped::path)
}
