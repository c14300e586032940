//! Files that a worker has opened become the open project, and a kept one.

use jarlab_engine::keeping::{
    CHANGES, CHOICES, EDITS, FORMAT, Succession, describe_chosen, is_renewed_by, roots_of,
    unused_title,
};
use jarlab_engine::protocol::Reply;
use jarlab_engine::wording::count;
use jarlab_engine::{Analysis, Role};
use jarlab_web::{Dropped, Kinship};
use leptos::prelude::*;

use super::attempt::{Attempt, Origin, paths};
use super::connection::Connection;
use super::lab::Project;
use super::shelf::{self, Description, KeptProject};
use super::{Lab, Route, Tab};

const SEEN_BEFORE: &str =
    "You have opened these files before, so their settings, marks and results are back.";
const NOTHING_NEW: &str = "The project has these files already, so nothing has changed.";
const EARLIER_STAYS: &str = "The earlier build stays among your projects.";
const OPEN_ELSEWHERE: &str =
    "This project is open in another tab too. If you change it here, this tab goes on in a copy.";

impl Lab {
    /// The open project's name in the list.
    pub fn title(self) -> String {
        let (opened, shelf) = (self.opened.read(), self.keeper.shelf.read());
        let listed = shelf.projects.iter().find(|it| it.is_open);
        let title = listed.map(|it| &it.title);
        let title = title.or(opened.as_ref().map(|it| &it.analysis.title));
        title.cloned().unwrap_or_default()
    }

    /// Says whether the candidate has become the open project.
    pub(super) fn accept(
        self,
        (mut attempt, connection): (Attempt, Connection),
        analysed: &Reply,
        fingerprint: String,
        kinship: Kinship,
    ) -> bool {
        let Reply::Analysed(_, analysis, solving) = analysed else {
            return false;
        };
        if let Origin::Namesake(earlier, namesakes) = &attempt.origin
            && !matches!(kinship, Kinship::Same)
        {
            let is_related = matches!(&kinship, Kinship::Successor(it) if it.is_related);
            let (mut others, chosen) = (namesakes.clone(), attempt.chosen);
            if !others.find_twin(&fingerprint) && is_related && others.may_be_rebuilt {
                let projects = [earlier.entry()].into_iter().chain(others.untried);
                self.ask_whose(chosen, projects.collect());
            } else {
                self.attempt(async move { Ok(Attempt::among(self, chosen, others).await) });
            }
            return false;
        }
        self.opening.end();
        self.compiling.end();
        self.write_out();
        if !matches!(attempt.origin, Origin::Reloaded(..) | Origin::Revised(_)) {
            self.show_first_view(analysis);
        }
        attempt.choices.order = solving.settings.clone();
        let description = describe(analysis, &attempt, fingerprint);
        let (kept, remark) = self.keep(&mut attempt, description, kinship);
        let remarks = Vec::from_iter(attempt.remark.into_iter().chain(remark));
        self.opening.tell(
            (!remarks.is_empty()).then(|| remarks.join("\n")),
            attempt.is_guess.then_some(attempt.chosen),
        );
        let choices = attempt.choices;
        // Its runs may be under way, and need not start again.
        if self.kept().as_ref() == Some(&kept) {
            if choices.order.roles != self.accepted.read_untracked().roles {
                self.configure(|settings| settings.roles = choices.order.roles);
            }
            return false;
        }
        self.leave();
        let is_open_elsewhere = shelf::open(Some(kept.clone()));
        self.current.set_value(Some(Project {
            kept: kept.clone(),
            connection,
        }));
        self.keeper.saved_choices.set_value(choices.clone());
        self.take_choices(choices);
        let activity = match attempt.origin {
            Origin::Reloaded(_, activity) => activity,
            _ => None,
        };
        self.restore_results(Some(Box::pin(async move {
            let is_shared = is_open_elsewhere.await && self.kept() == Some(kept);
            if is_shared {
                self.opening.tell(Some(OPEN_ELSEWHERE.to_owned()), None);
            }
            activity.filter(|_| !is_shared)
        })));
        true
    }

    /// Finds or makes the kept project, and says what the user should know of it.
    fn keep(
        self,
        attempt: &mut Attempt,
        mut description: Description,
        kinship: Kinship,
    ) -> (KeptProject, Option<String>) {
        let documents = match (attempt.origin.clone(), kinship) {
            (Origin::Listed(kept) | Origin::Reloaded(kept, _), _) => return (kept, None),
            (Origin::Revised(kept), Kinship::Same) => {
                let has_added = !attempt.chosen.files.is_empty();
                return (kept, has_added.then(|| NOTHING_NEW.to_owned()));
            }
            (Origin::Namesake(kept, _) | Origin::Rebuilt(kept), Kinship::Same) => {
                return (kept, Some(SEEN_BEFORE.to_owned()));
            }
            (Origin::Rebuilt(earlier) | Origin::Revised(earlier), kinship) => {
                let succession = match kinship {
                    Kinship::Successor(succession) => Some(succession),
                    Kinship::Same | Kinship::Stranger => None,
                };
                return self.keep_next_build(attempt, description, earlier, succession);
            }
            (Origin::Imported(documents), _) => {
                description.opened_from = describe_chosen(paths(&attempt.chosen.files));
                description.title = description.opened_from.clone();
                description.is_named = true;
                documents
            }
            _ => Vec::new(),
        };
        let projects = self.keeper.shelf.get_untracked().projects;
        let taken = Vec::from_iter(projects.iter().map(|it| it.title.as_str()));
        let title = unused_title(&description.title, &taken);
        description.is_named |= title != description.title;
        description.title = title;
        (create(attempt, &description, documents, None), None)
    }

    /// Without a succession, the earlier build could not be read.
    fn keep_next_build(
        self,
        attempt: &mut Attempt,
        mut description: Description,
        earlier: KeptProject,
        succession: Option<Succession>,
    ) -> (KeptProject, Option<String>) {
        let (entry, mut documents) = (earlier.entry(), earlier.documents());
        let is_rebuilt = matches!(attempt.origin, Origin::Rebuilt(_));
        let stays = is_rebuilt
            || (succession.as_ref()).is_none_or(|it| self.would_lose(&earlier, attempt, it));
        if entry.is_named {
            (description.title, description.is_named) = (entry.title.clone(), true);
        }
        description.earlier = if stays { Some(entry.id) } else { entry.earlier };
        let has_changes = stays || paths(&documents).any(|name| name == CHANGES);
        let (marks, changes) = succession.map(|it| (it.marks, it.changes)).unzip();
        attempt.choices.marks = marks.unwrap_or_default();
        let changes = changes.flatten().filter(|_| has_changes);
        documents.retain(|it| it.path == EDITS);
        documents.extend(changes.map(|text| shelf::document(CHANGES, text.as_bytes())));
        let remark = match is_rebuilt {
            true => format!("Opened as a new build of {}. {EARLIER_STAYS}", entry.title),
            false => EARLIER_STAYS.to_owned(),
        };
        let replaced = (!stays).then_some(earlier);
        let kept = create(attempt, &description, documents, replaced);
        (kept, stays.then_some(remark))
    }

    /// Whether a project holds anything that its revision does not, apart from files that the user has removed.
    fn would_lose(self, earlier: &KeptProject, attempt: &Attempt, succession: &Succession) -> bool {
        // Or a document of a later release.
        let has_results = paths(&earlier.documents()).any(|it| ![CHOICES, CHANGES].contains(&it));
        let new = roots_of(paths(&attempt.chosen.files));
        let has_replaced = paths(&earlier.files()).any(|it| is_renewed_by(it, &new));
        // The user may have gone on working while the files were compiled.
        let has_new_choices = self.kept().as_ref() == Some(earlier) && {
            let mut now = untrack(|| self.choices());
            now.order.roles = attempt.choices.order.roles.clone();
            now != attempt.choices
        };
        has_results || has_replaced || has_new_choices || succession.marks != attempt.choices.marks
    }

    fn show_first_view(self, analysis: &Analysis) {
        let tab = match has_only_profiles(analysis) {
            true => Tab::Selection,
            false => Tab::default(),
        };
        self.navigate(|route| {
            *route = Route {
                tab,
                ..Route::default()
            }
        });
    }
}

/// `replaced` is removed once the new project is saved.
fn create(
    attempt: &Attempt,
    description: &Description,
    mut documents: Vec<Dropped>,
    replaced: Option<KeptProject>,
) -> KeptProject {
    let choices = attempt.choices.to_json();
    documents.retain(|it| it.path != CHOICES);
    documents.push(shelf::document(CHOICES, choices.as_bytes()));
    shelf::create(description, &attempt.files, &documents, replaced)
}

fn has_only_profiles(analysis: &Analysis) -> bool {
    analysis.profile_table.is_some() && analysis.inputs.packages.is_empty()
}

/// What a project is about, for the list.
pub(super) fn subject_of(analysis: &Analysis) -> String {
    match has_only_profiles(analysis) {
        true => "a table of test profiles".to_owned(),
        false => count(analysis.problem.graph.classes().len(), "class"),
    }
}

fn describe(analysis: &Analysis, attempt: &Attempt, fingerprint: String) -> Description {
    let (roots, roles) = (
        roots_of(paths(&attempt.files)),
        &attempt.choices.order.roles,
    );
    let parts = analysis.inputs.parts.iter();
    let application =
        parts.filter(|it| *roles.get(&it.name).unwrap_or(&it.role) == Role::Application);
    let application = &roots_of(application.map(|it| it.name.as_str())) & &roots;
    Description {
        format: FORMAT,
        title: analysis.title.clone(),
        is_named: false,
        opened_from: describe_chosen(paths(&attempt.files)),
        earlier: None,
        summary: subject_of(analysis),
        fingerprint,
        // Loose class files and graph files are in no part of their own.
        application: Vec::from_iter(if application.is_empty() {
            roots.clone()
        } else {
            application
        }),
        roots: Vec::from_iter(roots),
        has_unicode_names: true,
    }
}
