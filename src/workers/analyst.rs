//! The worker that holds one project, and finds its graph, its orders and its selections of tests.

use std::error::Error;

use jarlab_engine::compiling::{is_compiled, needs_compiling};
use jarlab_engine::keeping::{self, Packed, ProjectFile, Succession};
use jarlab_engine::protocol::Reply;
use jarlab_engine::{Project, Session, Settings};
use jarlab_web::serving::{Service, offer, read_all, read_documents, seconds, serve};
use jarlab_web::{AnalystReply, Contents, Dropped, Kinship, Message, Piece, decode_reply};
use js_sys::Uint8Array;
use wasm_bindgen::UnwrapThrowExt;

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
            let piece = |Packed { file, range }| {
                (
                    file.path,
                    range.map_or_else(|| Piece::Bytes(file.bytes.into()), Piece::Range),
                )
            };
            let files = project.files.into_iter().map(piece).collect();
            return Ok(AnalystReply::Unpacked(project.documents, files));
        }
        let fingerprint = keeping::fingerprint(&files);
        let has_build = |contents: &Contents| contents.files.iter().any(|it| is_compiled(&it.path));
        let twin = earlier.as_ref().filter(|it| it.fingerprint == fingerprint);
        match twin.filter(|it| has_build(it)) {
            Some(twin) => files = read_all(twin.files.clone())?,
            None if are_new && needs_compiling(&files, &settings.roles)? => {
                return Ok(AnalystReply::Uncompiled);
            }
            None => {}
        }
        let is_same =
            twin.is_some_and(|it| has_build(it) || !files.iter().any(|it| is_compiled(&it.path)));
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
        let tests = project.first_test_settings().into();
        let (session, analysed) = Session::of(project, seconds)?;
        self.0 = Some(session);
        Ok(AnalystReply::Opened {
            analysed,
            fingerprint,
            kinship,
            tests,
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
