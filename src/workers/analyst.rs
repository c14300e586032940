//! The worker that holds one project, and finds its graph, its orders and its selections of tests.

mod gathering;

use std::error::Error;

use jarlab_engine::compiling::{Report, needs_compiling};
use jarlab_engine::keeping::{self, CHOICES, Choices, Packed, ProjectFile, Relation, Succession};
use jarlab_engine::protocol::Reply;
use jarlab_engine::{InputFile, Project, Session, Settings};
use jarlab_web::serving::{
    Service, offer, read_all, read_documents, reply_with_files, seconds, serve,
};
use jarlab_web::{
    AnalystReply, Contents, Dropped, Kinship, Message, Piece, Roles, Unpacked, decode_reply,
};
use js_sys::Uint8Array;
use wasm_bindgen::UnwrapThrowExt;
use wasm_bindgen_futures::spawn_local;

type Outcome<T> = Result<T, Box<dyn Error>>;

struct Analyst(Option<Session>);

fn main() {
    serve(Analyst(None));
}

impl Analyst {
    fn open(
        &mut self,
        files: Vec<Dropped>,
        settings: Settings,
        earlier: Option<Contents>,
        are_new: bool,
    ) -> Outcome<AnalystReply> {
        let mut files = read_all(files)?;
        if let Some(project) = ProjectFile::among(&files)? {
            return Ok(AnalystReply::Unpacked(unpacked(project)));
        }
        let (fingerprint, roles) = (keeping::fingerprint(&files), &settings.roles);
        let twin = earlier.as_ref().filter(|it| it.fingerprint == fingerprint);
        let same = twin.and_then(|it| files_if_built_alike(it, &files, roles).ok()?);
        let is_same = same.is_some();
        match same {
            Some(kept) => files = kept,
            None if are_new && needs_compiling(&files, roles)? => {
                let parts = keeping::dispensable_sources(&files, roles)?;
                return Ok(AnalystReply::Uncompiled(parts));
            }
            None => {}
        }
        let (project, mut remark) = keeping::open_with_rules_that_hold(&files, settings)?;
        let kinship = match earlier {
            None => Kinship::Stranger,
            Some(_) if is_same => Kinship::Same,
            Some(earlier) => succession(&project, earlier)
                .map(Kinship::Successor)
                .unwrap_or_else(|error| {
                    *remark.get_or_insert_default() += &format!(
                        "The earlier build could not be read, so its marks stay with it. {error}"
                    );
                    Kinship::Stranger
                }),
        };
        let (session, analysed) = Session::of(project, seconds)?;
        self.0 = Some(session);
        Ok(AnalystReply::Opened {
            analysed,
            fingerprint,
            kinship,
            remark,
        })
    }

    fn report(&self, request: &Uint8Array, documents: Vec<Dropped>) -> Outcome<()> {
        let session = self.0.as_ref().ok_or("No project is open.")?;
        let report = session.report(decode_reply(request)?, &read_documents(documents)?)?;
        Ok(offer(report.ok_or(
            "The analysis has changed meanwhile. Save the report again.",
        )?)?)
    }
}

fn unpacked(project: ProjectFile) -> Unpacked {
    let piece = |Packed { file, range }| {
        let piece = range.map_or_else(|| Piece::Bytes(file.bytes.into()), Piece::Range);
        (file.path, file.modified, piece)
    };
    Unpacked {
        fingerprint: keeping::fingerprint(&project.inputs()),
        files: project.files.into_iter().map(piece).collect(),
        documents: project.documents,
    }
}

/// The kept project's files, with what was compiled of them, if they can stand for `files`.
fn files_if_built_alike(
    twin: &Contents,
    files: &[InputFile],
    roles: &Roles,
) -> Outcome<Option<Vec<InputFile>>> {
    let mut documents = twin.documents.clone();
    documents.retain(|it| it.path == CHOICES);
    let choices = read_documents(documents)?.remove(CHOICES);
    let kept_roles = Choices::read(&choices.unwrap_or_default())?.order.roles;
    let kept = read_all(twin.files.clone())?;
    let is_alike = keeping::is_built_alike((&kept, &kept_roles), (files, roles))?;
    Ok(is_alike.then_some(kept))
}

fn relate(kept: Vec<Dropped>, report: Option<Report>, new: Vec<Dropped>) -> Outcome<Relation> {
    let (kept, new) = (read_all(kept)?, read_all(new)?);
    Ok(Relation::of(&kept, report.as_ref(), &new)?)
}

fn succession(project: &Project, earlier: Contents) -> Outcome<Succession> {
    let (files, documents) = (read_all(earlier.files)?, read_documents(earlier.documents)?);
    Ok(Succession::of(project, &files, &documents)?)
}

fn pack(project: Contents) -> Outcome<()> {
    let (files, documents) = (read_all(project.files)?, read_documents(project.documents)?);
    Ok(offer(keeping::pack(&project.title, &files, &documents)?)?)
}

impl Service for Analyst {
    type Message = Message;
    type Reply = AnalystReply;

    fn receive(&mut self, message: Message) -> Option<AnalystReply> {
        let offered =
            |outcome: Outcome<()>| AnalystReply::Offered(outcome.map_err(|it| it.to_string()));
        Some(match message {
            Message::Open(files, settings, earlier, are_new) => {
                let opened = self.open(files, settings, earlier, are_new);
                opened.unwrap_or_else(|error| {
                    AnalystReply::Session(Reply::Refused(error.to_string()))
                })
            }
            Message::Report(request, documents) => offered(self.report(&request, documents)),
            Message::Pack(project) => offered(pack(project)),
            Message::Relate { kept, report, new } => {
                AnalystReply::Related(relate(kept, report, new).map_err(|it| it.to_string()))
            }
            Message::Gather(request) => {
                spawn_local(async { reply_with_files(&gathering::gather(request).await) });
                return None;
            }
            Message::Request(request) => AnalystReply::Session(self.0.as_mut()?.handle(request)?),
            Message::Select(request) => {
                let request = decode_reply(&request).unwrap_throw();
                AnalystReply::Session(self.0.as_mut()?.select(request)?)
            }
        })
    }

    fn has_work(&self) -> bool {
        self.0.as_ref().is_some_and(Session::has_work)
    }

    fn take_turn(&mut self) -> Option<AnalystReply> {
        self.0.as_mut()?.work().map(AnalystReply::Session)
    }
}
